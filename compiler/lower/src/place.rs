//! Places: where a value is, in a form that can be read, written or passed on.

use belfry_dialects::Value;

#[derive(Clone)]
pub enum Place {
    /// A value that nothing changes, so it needs no address.
    Value(Value),
    Address(Value),
    /// Each access asks for the address anew. On the host that is what fetches a device array's
    /// element, or marks it as changed, and a kernel may have run since the last access.
    Element(Box<Element>),
    /// The address of a pointer to it. Only a variable is so, until it is looked up.
    Indirect(Value),
    /// A tuple or an iterator record, whose parts are each somewhere else.
    Parts(Vec<Place>),
}

#[derive(Clone)]
pub struct Element {
    pub array: Value,
    pub coordinates: Coordinates,
    /// From the element down to a part of it.
    pub path: Vec<Step>,
}

#[derive(Clone)]
pub enum Coordinates {
    Indices(Vec<Value>),
    /// Counted from zero, in iteration order.
    Positions(Vec<Value>),
}

#[derive(Clone, Copy)]
pub enum Step {
    Field(usize),
    Component(Value),
}

/// An element whose address is kept good across launches.
#[derive(Clone, Copy)]
pub struct Pin {
    pub array: Value,
    pub element: Value,
}

impl Place {
    /// The element at `positions`, which are counted from zero.
    pub fn at(array: Value, positions: &[Value]) -> Self {
        Self::element(array, Coordinates::Positions(positions.to_vec()))
    }

    pub fn element(array: Value, coordinates: Coordinates) -> Self {
        Place::Element(Box::new(Element { array, coordinates, path: Vec::new() }))
    }

    /// What a call or a return by reference gave, as the other side sees it.
    pub fn passed(value: Value) -> Self {
        if value.ty().is_reference() { Place::Address(value) } else { Place::Value(value) }
    }

    /// The same place, with what `replace` makes of each value that describes it.
    pub fn map_values(mut self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        let values = match &mut self {
            Place::Parts(parts) => {
                return Place::Parts(
                    parts.drain(..).map(|part| part.map_values(replace)).collect(),
                );
            }
            Place::Value(value) | Place::Address(value) | Place::Indirect(value) => vec![value],
            Place::Element(element) => {
                let Element { array, coordinates, path } = &mut **element;
                let (Coordinates::Indices(all) | Coordinates::Positions(all)) = coordinates;
                let components = path.iter_mut().filter_map(|step| match step {
                    Step::Component(index) => Some(index),
                    Step::Field(_) => None,
                });
                all.iter_mut().chain(components).chain([array]).collect()
            }
        };
        values.into_iter().for_each(|value| *value = replace(*value));
        self
    }
}
