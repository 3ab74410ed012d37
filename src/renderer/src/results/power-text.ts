/** One digit and an exponent, for the ticks of a logarithmic axis. */
export const powerText = (value: number): string => value.toExponential(0).replace(/e\+0$|\+/, '');
