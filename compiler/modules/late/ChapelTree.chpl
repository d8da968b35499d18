// The tree behind sorted sets and maps. It is balanced by the sizes of its subtrees (Adams, 1993),
// which also find an entry by its position. An entry keeps its address while it is in the tree.

private use Sort only chpl_compare;

class chpl_treeNode {
  type keyType, valType;
  var key: keyType;
  var value: valType;
  // Of this subtree.
  var size = 1;
  // `next` has the next key of the whole tree.
  var left, right, next: unmanaged chpl_treeNode(keyType, valType)?;
}

record chpl_tree {
  type keyType, valType;
  var root: unmanaged chpl_treeNode(keyType, valType)?;

  proc init(type keyType, type valType) {
    this.keyType = keyType;
    this.valType = valType;
  }

  proc init=(const ref other: chpl_tree(?)) {
    this.init(other.keyType, other.valType);
    for node in other.nodes() do insert(size, node.key, node.value);
  }

  proc ref deinit() do clear();

  inline proc size do return sizeOf(root);

  // How many keys come before `key`, and its node if it has one.
  proc locate(const key: keyType, comparator) {
    var node = root, position = 0;
    while node {
      const order = chpl_compare(key, node!.key, comparator);
      if order >= 0 then position += sizeOf(node!.left);
      if order == 0 then break;
      position += order > 0;
      node = if order < 0 then node!.left else node!.right;
    }
    return (position, node);
  }

  // Nil if there is no such position.
  proc nodeAt(in position: int) {
    var node = root;
    while node && position != sizeOf(node!.left) {
      const before = sizeOf(node!.left);
      if position < before then node = node!.left;
      else (node, position) = (node!.right, position - before - 1);
    }
    return node;
  }

  iter nodes() {
    var node = nodeAt(0);
    while node {
      yield node!;
      node = node!.next;
    }
  }

  iter nodes(positions: range(?)) {
    var node: root.type;
    for position in positions {
      node = if node && positions.stride == 1 then node!.next else nodeAt(position);
      if !node then halt("zippered iterations have non-equal lengths");
      yield node!;
    }
  }

  proc ref insert(position: int, in key: keyType, in value: valType) {
    const node = new unmanaged chpl_treeNode(keyType, valType, key, value);
    const before = nodeAt(position - 1);
    node.next = if before then before!.next else nodeAt(0);
    if before then before!.next = node;
    attach(root, position, node);
    return node;
  }

  // The caller deletes the node.
  proc ref takeOut(position: int) {
    const before = nodeAt(position - 1), node = detach(root, position);
    if before then before!.next = node!.next;
    return node!;
  }

  proc ref clear() {
    var node = nodeAt(0);
    root = nil;
    while node {
      const gone = node;
      node = node!.next;
      delete gone;
    }
  }
}

operator =(ref target: chpl_tree(?), const ref source: target.type) {
  var copy = source;
  target.root <=> copy.root;
}

// Whether two comparators take the same keys for one, so that a search may walk either tree.
proc chpl_surelyAgree(a, b) do return a.type == b.type && __primitive("size of", a.type) == 0;

private inline proc sizeOf(node): int do return if node then node!.size else 0;

private proc attach(ref top, position: int, node): void {
  if !top {
    top = node;
    return;
  }
  const before = sizeOf(top!.left);
  if position <= before then attach(top!.left, position, node);
  else attach(top!.right, position - before - 1, node);
  balance(top);
}

private proc detach(ref top, position: int): top.type {
  const before = sizeOf(top!.left);
  var node = top;
  if position != before {
    node = if position < before then detach(top!.left, position)
           else detach(top!.right, position - before - 1);
  } else if !node!.right {
    top = node!.left;
  } else {
    top = detach(node!.right, 0);
    (top!.left, top!.right) = (node!.left, node!.right);
  }
  if top then balance(top);
  return node;
}

private inline proc child(node, isLeft: bool) ref do
  return if isLeft then node!.left else node!.right;

// Neither side may weigh more than three times the other.
private proc balance(ref top) {
  proc weightOf(node) do return sizeOf(node) + 1;
  const isLeft = weightOf(top!.left) > weightOf(top!.right), heavy = child(top, isLeft);
  recount(top);
  if weightOf(heavy) <= 3 * weightOf(child(top, !isLeft)) then return;
  if weightOf(child(heavy, !isLeft)) >= 2 * weightOf(child(heavy, isLeft)) then
    raiseChild(child(top, isLeft), !isLeft);
  raiseChild(top, isLeft);
}

private proc raiseChild(ref top, isLeft: bool) {
  const parent = top, raised = child(parent, isLeft);
  child(parent, isLeft) = child(raised, !isLeft);
  child(raised, !isLeft) = parent;
  recount(parent);
  recount(raised);
  top = raised;
}

private inline proc recount(node) do node!.size = sizeOf(node!.left) + sizeOf(node!.right) + 1;
