import { readDocument } from '../../../../core/case/document';
import { findingsOf } from '../../../../core/errors';
import type { Finding } from '../../../../core/protocol/result';
import { completionsAt, describeKeyAt, type Completion } from '../../../../core/schema-help/assist';
import { formatOf, FORMATS, jsonSchemaOf } from '../../../../core/schema-help/formats';
import { serveCalls } from '../../workers';

const schemas = new Map(
  Object.values(FORMATS).map((format) => [format as unknown, jsonSchemaOf(format)]),
);

const schemaHelp = {
  findings(path: string, text: string): Finding[] {
    const format = formatOf(path);
    try {
      if (format) readDocument(path, text, format);
      return [];
    } catch (error) {
      return findingsOf(error);
    }
  },
  /** `variables` holds those of each stage's kernels. */
  completions(path: string, text: string, offset: number, variables: string[][]): Completion[] {
    const schema = schemas.get(formatOf(path));
    return schema ? completionsAt(schema, text, offset, (stage) => variables.at(stage) ?? []) : [];
  },
  describeKey(path: string, text: string, offset: number): string | undefined {
    const schema = schemas.get(formatOf(path));
    return schema && describeKeyAt(schema, text, offset);
  },
};

export type SchemaHelp = typeof schemaHelp;

serveCalls(schemaHelp);
