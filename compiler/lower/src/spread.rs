//! Distributions: where the iterations of a loop run, and where the elements of a new array go.

use belfry_abi::{ELSEWHERE, NODE_SHIFT, Runtime};
use belfry_dialects::Value;
use belfry_dialects::ops::{BinaryOp, DimField, IntPredicate, Spread};
use belfry_typed::{Dealing, Node, TypeId};

use crate::body::Body;
use crate::space::Axis;

/// The indices that lead a loop, and the number of their distribution.
pub struct Dealt {
    pub map: Value,
    pub axes: Vec<Axis>,
    pub dealing: Dealing,
}

/// The positions of a loop that one locale runs at a time.
pub struct Piece {
    pub op: Spread,
    pub extents: Vec<Value>,
    starts: Vec<[Value; 2]>,
}

impl Piece {
    /// Those in the whole loop of the iteration at `own`.
    pub fn positions(&self, body: &Body, own: &[Value]) -> Vec<Value> {
        self.starts
            .iter()
            .zip(own)
            .map(|(&[start, stride], &it)| body.b.add(start, body.b.mul(it, stride)))
            .collect()
    }
}

impl Body<'_, '_> {
    pub fn spread(&mut self, Dealt { map, axes, dealing }: Dealt, identities: &[Value]) -> Piece {
        let op = self.b.spread(
            map,
            &Vec::from_iter(axes.iter().flat_map(|it| it[..3].to_vec())),
            identities,
        );
        let inside = self.b.in_block(op.body().entry());
        let (spans, one) = (inside.block().arguments(), inside.i64(1));
        // Later passes can then see that a stride is positive.
        let starts = spans
            .chunks(3)
            .map(|it| {
                [
                    it[0],
                    if dealing == Dealing::Strides {
                        inside.binary(BinaryOp::MaxSigned, it[1], one)
                    } else {
                        one
                    },
                ]
            })
            .collect();
        Piece { op, extents: spans.chunks(3).map(|it| it[2]).collect(), starts }
    }

    /// Whether `code` names a distributed array.
    pub fn meets_distribution(&self, code: &[Node]) -> bool {
        let is_dealt =
            |node| matches!(node, Node::Expr(it) if self.dealing(it.ty) != Dealing::None);
        self.unit.names_nodes && code.iter().any(|it| it.descendants().any(is_dealt))
    }

    pub fn dealing(&self, ty: TypeId) -> Dealing {
        self.program.types.array(ty).map_or(Dealing::None, |it| it.dealing)
    }

    /// A new array, which the distribution `map` deals out if its type says so.
    pub fn allocate(
        &mut self,
        ty: TypeId,
        axes: &[Axis],
        name: &str,
        is_zeroed: bool,
        map: Option<Value>,
    ) -> Value {
        let (b, array) = (self.b, self.unit.ty(ty));
        let Some(map) = map.filter(|_| self.dealing(ty) != Dealing::None) else {
            return b.alloc(array, axes, name).set_zeroed(is_zeroed).result();
        };
        let dims = b.address(self.spill(
            b.tuple(&Vec::from_iter(axes.iter().flat_map(|it| [&it[..], &[b.i64(0)]].concat()))),
        ));
        let arguments = [
            b.site(),
            b.string(name),
            b.size_of(array.element()),
            b.i64(axes.len() as i64),
            dims,
            b.i64((is_zeroed || self.dealing(ty) == Dealing::Copies).into()),
            map,
        ];
        b.array_at(array, self.call_runtime(Runtime::ArrayDistribute, &arguments).result())
    }

    /// An index may lie outside such an array by its fluff, which the top of its distribution's number bounds.
    pub fn check_with_fluff(&mut self, array: Value, indices: &[Value]) {
        let b = self.b;
        let fluff = b.binary(BinaryOp::ShiftRightUnsigned, b.array_map(array), b.i64(32));
        for (dimension, &index) in indices.iter().enumerate() {
            let [low, high, step] = [DimField::Low, DimField::High, DimField::Step]
                .map(|it| b.dim(array, dimension, it));
            let margin = b.mul(fluff, b.binary(BinaryOp::MaxSigned, step, b.sub(b.i64(0), step)));
            let is_in = |low, high| b.compare(IntPredicate::LessOrEqualSigned, low, high);
            let message = "halt reached - array index out of bounds\nnote: index was {} but array bounds are {}..{}";
            b.check(
                b.and(is_in(b.sub(low, margin), index), is_in(index, b.add(high, margin))),
                message,
                &[index, low, high],
            );
        }
    }

    pub fn node(&mut self) -> Value {
        if self.unit.names_nodes {
            self.call_runtime(Runtime::Node, &[]).result()
        } else {
            self.b.i64(0)
        }
    }

    /// The node whose memory `pointer` leads to.
    pub fn node_of(&mut self, pointer: impl FnOnce(&Self) -> Value) -> Value {
        if !self.unit.names_nodes {
            return self.b.i64(0);
        }
        let (b, tag) = (self.b, self.b.node_tag(pointer(self)));
        b.select(b.equals(tag, 0), self.node(), b.sub(tag, b.i64(1)))
    }

    /// Which part of its own node has `array`.
    pub fn sublocale_of(&self, array: Value) -> Value {
        let (b, word) = (self.b, self.b.sublocale(array));
        let is_elsewhere = || b.compare(IntPredicate::LessOrEqualSigned, word, b.i64(ELSEWHERE));
        if self.unit.names_nodes {
            b.select(is_elsewhere(), b.sub(b.i64(ELSEWHERE - 1), word), word)
        } else {
            word
        }
    }

    /// A number for `pointer` that is the same on every node, or the reverse.
    pub fn toggle_own_tag(&mut self, bits: Value) -> Value {
        if !self.unit.names_nodes {
            return bits;
        }
        let (b, shift) = (self.b, self.b.i64(NODE_SHIFT.into()));
        let (tag, own) =
            (b.binary(BinaryOp::ShiftRightUnsigned, bits, shift), b.add(self.node(), b.i64(1)));
        let is_own = b.and(
            b.not(b.equals(bits, 0)),
            b.or(b.equals(tag, 0), b.compare(IntPredicate::Equal, tag, own)),
        );
        b.select(
            is_own,
            b.binary(BinaryOp::Xor, bits, b.binary(BinaryOp::ShiftLeft, own, shift)),
            bits,
        )
    }
}
