/** `GET api/compare?versus=…`: this tree, A, beside a second one, B. */
interface Comparison {
  /** B's growth settings, as a link gives them. */
  settings: Record<string, string[]>;
  /** `apart` holds the settings that set a tree apart; `label` says them as a command would. */
  trees: { label: string; apart: Record<string, string[]>; summary: string }[];
  /** Nearest the root first. Empty if the trees are the same. */
  differences: Difference[];
  /** Without a server: what B's picture needs of its scene, or why B could not be grown. */
  scene?: Partial<Scene>;
  error?: string;
}

interface Difference {
  where: string;
  cause: string;
  text: Rich;
  /** `step` counts from 1. */
  sides: { node: number; step: number; text: Rich; working: Working }[];
}
