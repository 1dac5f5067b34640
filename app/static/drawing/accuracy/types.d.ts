/** Positions in some list, and their new values. */
type Patch = [number[], number[]];

/** `GET api/accuracy`: how well the tree does at the first step and after each one that changes it. */
interface Accuracy {
  stages: AccuracyStage[];
  /** Only with cost-complexity pruning. */
  path: AlphaPath | null;
}

interface AccuracyStage {
  /** From 0. */
  step: number;
  leaves: number;
  /** Accuracy or R² on the training, validation and test rows; null where there are none. */
  scores: (number | null)[];
  /** Each point's prediction. */
  predicted: Patch;
  /** The impurity that each column's splits remove. */
  drops: Patch;
  /** The confusion matrices, flat: by part, then true class, then predicted class. */
  cells: Patch;
}

interface AlphaPath {
  /** The value in use. */
  alpha: number;
  /** Largest first, each with a value of the `alpha` setting that gives it. */
  trees: { alpha: string; leaves: number }[];
  /** Leaves and cross-validated score, where α was chosen that way. */
  validated: [number, number][];
}

/** The result of applying the patches up to one stage. */
interface Evaluation {
  predicted: Float64Array;
  drops: Float64Array;
  cells: Float64Array;
}
