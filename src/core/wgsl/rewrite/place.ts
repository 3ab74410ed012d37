import { concretize, typeToString, vecType, type GlobalVarElem, type Type } from 'wesl/core';

export interface MemberStep {
  kind: 'member';
  /** The struct or vector that the step goes into. */
  of: Type;
  name: string;
}

export interface IndexStep {
  kind: 'index';
  of: Type;
  /** WGSL that gives the index. */
  text: string;
  scalar: 'u32' | 'i32';
  length?: number;
  /** WGSL for the length, where that is the binding's. One compiled text then serves every size. */
  lengthText?: string;
  /** Set where the index is known, and within range. */
  constant?: number;
}

export type Step = MemberStep | IndexStep;

/** A variable or value and the way to a part of it, with every pointer on the way resolved. */
export interface Place {
  /** Unset for what lives inside a function. */
  variable?: GlobalVarElem;
  /** What the author calls the start of the chain. */
  name: string;
  /** WGSL for the start of the chain, and its type. */
  base: string;
  baseType: Type;
  steps: Step[];
}

export const isDynamic = (step: Step): step is IndexStep =>
  step.kind === 'index' && step.constant === undefined;

export const dynamicSteps = ({ steps }: Place): IndexStep[] => steps.filter(isDynamic);

/** The same place with other WGSL for each index that is not constant. */
export function mapIndices(place: Place, text: (step: IndexStep, order: number) => string): Place {
  let order = 0;
  const steps = place.steps.map((step) =>
    isDynamic(step) ? { ...step, text: text(step, order++) } : step,
  );
  return { ...place, steps };
}

export const placeText = ({ base, steps }: Place): string =>
  base + steps.map((step) => (step.kind === 'index' ? `[${step.text}]` : `.${step.name}`)).join('');

/** The place as a helper function sees it: its indices are the parameters `$i0`, `$i1` and so on. */
export function asParameters(place: Place): {
  inner: Place;
  parameters: string[];
  values: string[];
} {
  const inner = mapIndices(place, (_, order) => `$i${order}`);
  return {
    inner,
    parameters: dynamicSteps(inner).map(({ text, scalar }) => `${text}: ${scalar}`),
    values: dynamicSteps(place).map(({ text }) => text),
  };
}

export const lengthOf = ({ length, lengthText }: IndexStep): string =>
  lengthText ?? `${String(length)}u`;

/** WGSL that is true where every index is within range. */
export const withinRange = (place: Place): string =>
  dynamicSteps(place)
    .flatMap((step) =>
      step.length === undefined ? [] : [`(u32(${step.text}) < ${lengthOf(step)})`],
    )
    .join(' & ') || 'true';

export const componentIndex = (letter: string): number => 'xyzwrgba'.indexOf(letter) % 4;

export function elementType(type: Type): Type {
  if (type.kind === 'matrix') return vecType(type.rows, type.elem);
  return type.kind === 'array' || type.kind === 'vector' ? type.elem : { kind: 'unknown' };
}

export function fixedLength(type: Type): number | undefined {
  if (type.kind === 'array') return type.count;
  if (type.kind === 'matrix') return type.cols;
  return type.kind === 'vector' ? type.size : undefined;
}

export function typeAfter(step: Step): Type {
  const { of } = step;
  if (step.kind === 'index') return elementType(of);
  if (of.kind === 'vector') {
    return step.name.length === 1 ? of.elem : vecType(step.name.length as 2 | 3 | 4, of.elem);
  }
  const member = of.kind === 'struct' && of.members.find(({ name }) => name === step.name);
  return member ? member.type : { kind: 'unknown' };
}

export function placeType({ baseType, steps }: Place): Type {
  const last = steps.at(-1);
  return last ? typeAfter(last) : baseType;
}

export const typeText = (type: Type): string => typeToString(concretize(type));

/** A type as part of a helper's name. */
export const typeTag = (type: Type): string => typeText(type).replace(/[<>, ]+/g, '_');
