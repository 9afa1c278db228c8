// How many invocations a kernel runs.
import type { Call, ProgramSource } from './backend';

export function sizeOfDispatch(
  { dispatch = 'picture' }: ProgramSource,
  call: Pick<Call, 'sampling' | 'store'>,
): [number, number, number] {
  if (Array.isArray(dispatch)) return dispatch;
  const { width = 1, height = 1 } =
    (dispatch === 'picture' ? call.store?.size : call.sampling(dispatch.texture).texture.shape) ?? {};
  return [width, height, 1];
}
