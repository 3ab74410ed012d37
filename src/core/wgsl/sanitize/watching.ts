import type { ExpressionElem, Type } from 'wesl/core';
import type { Parent } from '../rewrite/expressions';
import type { MatrixAccess } from '../rewrite/matrix-access';
import { placeText, placeType, typeTag, typeText, type Place } from '../rewrite/place';
import type { Store } from '../rewrite/statements';
import {
  anyNegative,
  floatsOf,
  INFINITY_BITS,
  isFloat,
  isPower,
  largestBits,
  riskyOperands,
} from './arithmetic';
import { holdsFloats, scanMatrix } from './matrix-values';
import { MirroringRewriter } from './mirroring';

/** These pass a NaN or an infinity on, so only their final result needs a look. */
const passesOn = (node?: Parent): boolean =>
  node?.kind === 'assign'
    ? ['+=', '-=', '*='].includes(node.op.value)
    : node?.kind === 'binary-expression' && '+-*'.includes(node.operator.value);

/**
 * Keeps the largest magnitude that any arithmetic gave in `$largest`. That is cheap, leaves each
 * sum of products whole for the compiler, and tells whether the costly search is needed at all.
 */
export abstract class WatchingRewriter extends MirroringRewriter {
  #watch(text: string, type: Type): string {
    const name = `$watch_${typeTag(type)}`;
    const floats = floatsOf('value', type);
    this.helper(
      name,
      () => `fn ${name}(value: ${typeText(type)}) -> ${typeText(type)} {
  $largest = max($largest, ${largestBits(floats.value, floats.type)});
  return value;
}`,
    );
    return `${name}(${text})`;
  }

  /** A negative base of `pow` counts as an infinity. */
  protected override expression(node: ExpressionElem, parent?: Parent): string {
    const text = super.expression(node, parent);
    const isBase =
      parent?.kind === 'call-expression' &&
      parent.arguments[0] === node &&
      isPower(this.program, parent);
    if (!isBase || (this.isConstant(node) && (this.program.constant(node) ?? -1) >= 0)) return text;
    const type = this.program.typeOf(parent);
    if (!isFloat(type)) return text;
    const name = `$base_${typeTag(type)}`;
    this.helper(
      name,
      () => `fn ${name}(value: ${typeText(type)}) -> ${typeText(type)} {
  $largest = max($largest, select(0u, ${INFINITY_BITS}, ${anyNegative('value', type)}));
  return value;
}`,
    );
    return `${name}(${text})`;
  }

  protected override compute(node: ExpressionElem, parent?: Parent): string {
    const text = super.compute(node, parent);
    const type = this.program.typeOf(node);
    if (type.kind === 'unknown' && node.kind === 'binary-expression') {
      this.reportGap(node, 'The type of this expression is unknown, so it is not checked for NaN.');
    }
    const isPassedOn = passesOn(parent) && isFloat(type);
    return riskyOperands(this.program, node) && !isPassedOn ? this.#watch(text, type) : text;
  }

  protected override afterMatrix(access: MatrixAccess, array: Place): string {
    const scan = access.writes && holdsFloats(access) ? scanMatrix(access, array, '$largest') : '';
    if (scan === undefined)
      this.reportGap(access.node, 'A matrix of f32 in an array of f16 is not checked for NaN.');
    return super.afterMatrix(access, array) + (scan ?? '');
  }

  protected override store(store: Store): string {
    const { place, operator } = store;
    const type = placeType(place);
    const isComputed = operator !== '=' && isFloat(type);
    return super.store(store) + (isComputed ? `${this.#watch(placeText(place), type)};` : '');
  }
}
