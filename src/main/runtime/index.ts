export { missingAdapterAdvice } from './advice';
export { softwareDrivers, type SoftwareDriver } from './drivers';
export { electronArguments, electronBinary } from './electron';
