import type { Unit } from "./units";

export interface Branch {
  id: string;
  label: string;
  parent?: Branch;
  depth: number;
  /** How many are beneath it, at any depth. They follow it in the list. */
  size: number;
}

/** Takes the units as the server lists them: each just before those beneath it. */
export function treeOf(units: Unit[]): Branch[] {
  const byId = new Map<unknown, Branch>();
  for (const { id, label, parent: parentId } of units) {
    const parent = byId.get(parentId);
    byId.set(id, { id, label: label || id, parent, depth: parent ? parent.depth + 1 : 0, size: 0 });
  }
  const tree = [...byId.values()];
  for (const { parent, size } of tree.toReversed()) if (parent) parent.size += size + 1;
  return tree;
}

export function unfolded(tree: Branch[], isOpen: (branch: Branch) => boolean): Branch[] {
  const shown = new Set<Branch>();
  for (const branch of tree) {
    if (!branch.parent || (shown.has(branch.parent) && isOpen(branch.parent))) shown.add(branch);
  }
  return [...shown];
}

/** Those that are found, with the units above them. */
export function leadingTo(tree: Branch[], isFound: (branch: Branch) => boolean): Branch[] {
  const shown = new Set<Branch | undefined>();
  for (const branch of tree.toReversed()) {
    if (shown.has(branch) || isFound(branch)) shown.add(branch).add(branch.parent);
  }
  return tree.filter((branch) => shown.has(branch));
}

/** Where it can be moved to: neither itself nor anything beneath it. */
export const outside = (tree: Branch[], moved: Branch): Branch[] =>
  tree.toSpliced(tree.indexOf(moved), moved.size + 1);
