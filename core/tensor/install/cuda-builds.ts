import { UserError } from '../../errors.ts';
import { type Card, checkCards } from './cards.ts';

/** The CUDA builds of PyTorch 2.11, newest first, with the drivers and compute capabilities that each serves. */
const BUILDS = {
  cu130: { cuda: 13, driver: 580, from: 7.5, below: Infinity },
  cu128: { cuda: 12.8, driver: 525, from: 7.5, below: Infinity },
  cu126: { cuda: 12.6, driver: 525, from: 5, below: 10 },
};

export type CudaBuild = keyof typeof BUILDS;

const NAMES = Object.keys(BUILDS) as CudaBuild[];

/** The builds that run on all of these cards, newest first. */
export function buildsFor(cards: Card[]): CudaBuild[] {
  return NAMES.filter((name) => {
    const { driver, from, below } = BUILDS[name];
    return cards.every(
      (card) =>
        Number.parseInt(card.driver, 10) >= driver &&
        card.computeCapability >= from &&
        card.computeCapability < below,
    );
  });
}

export function chooseCudaBuild(cards: Card[]): CudaBuild {
  checkCards(cards, 'PyTorch', BUILDS.cu126.from);
  const [newest] = buildsFor(cards);
  if (newest) return newest;
  throw new UserError(
    `No build of PyTorch serves all of ${cards.map(({ name }) => name).join(', ')}. Choose among them with CUDA_VISIBLE_DEVICES.`,
  );
}

/** The build that a PyTorch for this version of CUDA is most like. */
export function buildLike(cuda: number): CudaBuild {
  return NAMES.find((name) => cuda >= BUILDS[name].cuda) ?? 'cu126';
}
