export { missingAdapterAdvice } from './advice';
export { driverEnvironment, softwareDrivers, type SoftwareDriver } from './drivers';
export { electronArguments, electronBinary } from './electron';
export { downloadElectron, fetchRuntime, installFallback } from './fetching';
