import type { Engine } from '../../core/protocol/engine';
import { authoringApi } from './authoring';
import { besideApi } from './beside';
import { bindingApi } from './binding';
import { benchApi } from './bench';
import { captureApi } from './capture';
import type { EngineContext } from './context';
import { detailApi } from './detail';
import { diffApi } from './diff';
import { listingApi } from './listing';
import { provenanceApi } from './provenance';
import { mutateApi } from './mutate';
import { proposalApi } from './mutate/proposals';
import { pinsApi } from './pins';
import { probeApi } from './rewritten/probe';
import { sanitizerApi } from './rewritten/sanitizer';
import { runApi } from './run';
import { sweepApi } from './sweep';

export const createEngine = (context: EngineContext): Engine => ({
  ...runApi(context),
  ...authoringApi(context),
  ...besideApi(context),
  ...benchApi(context),
  ...detailApi(context),
  ...provenanceApi(context),
  ...diffApi(context),
  ...captureApi(context),
  ...listingApi(context),
  ...sanitizerApi(context),
  ...probeApi(context),
  ...mutateApi(context),
  ...sweepApi(context),
  ...proposalApi(context),
  ...pinsApi(context),
  ...bindingApi(context),
});
