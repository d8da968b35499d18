//! `localize-arrays`: has a loop use the parts of distributed arrays that its own locale keeps.
//!
//! ```mlir
//! par.launch @k(%n) captures(%A)                // The body has par.element %A[%p + %c], and + 1.
//! =>
//! %plan = call @belfry_plan_new(%n, ...%A from %c, with a halo of 1...)
//! scf.while ...call @belfry_plan_next(%plan) gives %start, %count and %part... {
//!   par.launch @k(%count) captures(%part, %start)   // par.element_at %part[%p], and + 1
//! }
//! ```
//!
//! The runtime first gives the iterations that find all their elements here, and meanwhile fetches copies
//! for the others. The body then has ordinary arrays, so it can be a kernel and every later pass applies.
//!
//! An array that the loop only adds to, at any indices, is replaced by a *tally* that starts as zeros and
//! is added to it afterwards. Any other whose indices do not follow from the positions stays as it is: the
//! launch then copies all of it, or finds the owner of each element.

use belfry_abi::{MAX_RANK, Runtime};
use belfry_dialects::ops::{
    ArrayMap, Atomic, AtomicUpdate, BinaryOp, Capture, DimField, Element, ElementAt, Load, View,
};
use belfry_dialects::{Builder, Module, Operation, Purpose, Type, Value};
use indexmap::IndexSet;

use crate::analysis::accesses::{Access, accesses_of, only_accumulates};
use crate::analysis::arguments::iteration_of;
use crate::analysis::footprints::Footprint;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::layout::{bytes_of, holds_pointers};
use crate::analysis::threads::fixes_geometry;
use crate::report::remarks::Recorder;
use crate::rewrite::errands::spill;
use crate::rewrite::outline::{add_capture, on_host};
use crate::rewrite::scope::Scope;
use crate::rewrite::simplify::simplify;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut scope = Scope::of(module.body());
    for site in LaunchSite::all(module, &scope.symbols) {
        if !site.source.op.is_distant()
            || site.source.body.descendants().into_iter().any(fixes_geometry)
        {
            continue;
        }
        let divide = |accesses: Vec<Access>| footprints_of(&site, &accesses, &mut scope, remarks);
        match accesses_of(&site.source).map(divide) {
            Ok(footprints) if footprints.is_empty() => {}
            Ok(footprints) => {
                remarks.applied(
                    site.source.op,
                    "it uses the parts of its arrays that each locale has",
                );
                localize(&site, &footprints, &mut scope);
            }
            Err(reason) => {
                remarks.declined(site.source.op, format!("it uses whole arrays, since {reason}"))
            }
        }
    }
}

fn footprints_of(
    site: &LaunchSite,
    accesses: &[Access],
    scope: &mut Scope,
    remarks: &mut Recorder,
) -> Vec<Footprint> {
    let (indices, mut all) = (Indices::of(&site.source), Vec::new());
    for array in site.source.captures().into_iter().filter(|it| it.ty().is_array()) {
        let own = Vec::from_iter(accesses.iter().copied().filter(|it| it.array() == array));
        let is_understood = array.users().into_iter().all(|it| {
            use View::*;
            matches!(it.view(), Element(_) | ElementAt(_) | Dim(_) | CheckBounds(_) | ArrayMap(_))
        });
        match Footprint::all(&own, site, &indices).filter(|_| is_understood) {
            Some(footprints) => all.extend(footprints),
            None if is_understood && only_adds(&own) && only_accumulates(*site.source.body) => {
                remarks.applied(
                    site.source.op,
                    format!("each locale keeps a tally for {}", site.name_of(array)),
                );
                tally(array, site, scope);
            }
            None => remarks.declined(
                site.source.op,
                format!(
                    "it uses all of {}, whose indices do not follow from the loop's",
                    site.name_of(array)
                ),
            ),
        }
    }
    all
}

fn only_adds(accesses: &[Access]) -> bool {
    let adds = |it: &Access| {
        it.operation.to::<Atomic>().is_some_and(|it| it.update() == AtomicUpdate::Add)
    };
    let Some(first) = accesses.first() else { return false };
    accesses.iter().all(adds)
        && bytes_of(first.moved_type()) == bytes_of(first.array().ty().element())
}

/// The runtime gives `array` itself if a tally would not pay.
fn tally(array: Value, site: &LaunchSite, scope: &mut Scope) {
    let (b, whole) = (Builder::before(*site.launch), site.on_host(array));
    let header = b.array_header(whole);
    let own =
        b.call(scope.runtime(Runtime::TallyNew), &[b.site(), header, b.product(&site.extents())]);
    let own = own.expect("it has a result");
    replace_capture(array, b.array_at(whole.ty(), own), site);
    let is_real = site
        .source
        .body
        .find_all::<Atomic>()
        .into_iter()
        .filter_map(|it| Access::of(*it))
        .any(|it| it.array() == array && it.moved_type().is_float());
    let after = Builder::after(*site.launch);
    after.call(
        scope.runtime(Runtime::TallyAdd),
        &[after.site(), header, own, after.i64(is_real.into())],
    );
}

/// Returns its place among the captures.
fn replace_capture(capture: Value, value: Value, site: &LaunchSite) -> usize {
    let (mut operands, all) = (site.launch.operands(), site.source.captures());
    let place = all.iter().position(|&it| it == capture).expect("it is a capture");
    operands[site.source.parameters().len() - all.len() + place] = value;
    site.launch.set_operands(&operands);
    place
}

fn localize(site: &LaunchSite, footprints: &[Footprint], scope: &mut Scope) {
    let (launch, b, positions) =
        (site.launch, Builder::before(*site.launch), site.source.positions());
    let described = Vec::from_iter(footprints.iter().map(|it| describe(&b, it, site)));
    // Totals come from one launch.
    let may_divide = b.i64(launch.results().is_empty().into());
    let [rank, count] = [positions.len(), footprints.len()].map(|it| b.i64(it as i64));
    let [extents, described] = [site.extents(), described].map(|it| spill(&b, b.tuple(&it))[0]);
    let [other_count, others] = describe_others(&b, footprints, site);
    let plan = b
        .call(
            scope.runtime(Runtime::PlanNew),
            &[b.site(), rank, extents, count, described, other_count, others, may_divide],
        )
        .expect("it has a result");
    let types =
        [vec![Type::i64(); 2 * positions.len()], vec![Type::pointer(); footprints.len()]].concat();
    let words = b.variable(Type::tuple(&types), None);

    let steps = b.scf_while(&launch.identities());
    let (test, step) = (b.in_block(steps.before().entry()), b.in_block(steps.after().entry()));
    let more = test
        .call(scope.runtime(Runtime::PlanNext), &[plan, test.address(words)])
        .expect("it has a result");
    test.scf_condition(test.not(test.equals(more, 0)), &test.block().arguments());
    let given = step.unpack(step.load(words));
    launch.results().iter().zip(steps.results()).for_each(|(old, new)| old.replace_uses_with(new));
    step.scf_yield(&step.insert(*launch).results());

    let (bounds, headers) = given.split_at(2 * positions.len());
    // A task's positions mean something only in its iterations.
    let each = iteration_of(site.source.body).map_or(site.source.body.body(), |it| it.body());
    let body = Builder::at_start(each.entry(), site.location());
    let mut operands = launch.operands();
    operands.iter_mut().zip(bounds.chunks(2)).for_each(|(extent, it)| *extent = it[1]);
    launch.set_operands(&operands);
    let elements = Vec::from_iter(
        footprints.iter().zip(headers).flat_map(|(it, &header)| use_part(it, header, site)),
    );
    for (&position, bounds) in positions.iter().zip(bounds.chunks(2)) {
        let (users, whole) = (position.users(), body.add(position, add_capture(site, bounds[0])));
        for user in users.into_iter().filter(|it| !elements.contains(it)) {
            user.set_operands(&Vec::from_iter(
                user.operands().into_iter().map(|it| if it == position { whole } else { it }),
            ));
        }
    }
    simplify(*site.source.body);
    for array in IndexSet::<Value>::from_iter(footprints.iter().map(|it| it.array)) {
        keep_only_bounds(array, *steps, site);
    }
}

/// How many `belfry_abi::OtherArray`s there are, and where. A copy would not be an alias of one.
fn describe_others(b: &Builder, footprints: &[Footprint], site: &LaunchSite) -> [Value; 2] {
    let is_element = |it: Operation| it.is::<Element>() || it.is::<ElementAt>();
    let is_other = |&(own, _): &(Value, _)| {
        own.ty().is_array()
            && own.users().into_iter().any(is_element)
            && footprints.iter().all(|it| it.array != own)
    };
    let others = site.source.captures().into_iter().zip(site.captures()).filter(is_other);
    let others = Vec::from_iter(others.map(|(_, (array, capture))| {
        b.tuple(&[b.array_header(array), b.i64(capture.written.into())])
    }));
    match others.len() {
        0 => [b.i64(0), b.zero(Type::pointer())],
        count => [b.i64(count as i64), spill(b, b.tuple(&others))[0]],
    }
}

/// A `belfry_abi::Footprint`.
fn describe(b: &Builder, footprint: &Footprint, site: &LaunchSite) -> Value {
    let (first, array) = (footprint.first(), site.on_host(footprint.array));
    let at = |coordinate, position| {
        let positions = site.source.positions().into_iter().map(|it| (it, b.i64(position)));
        on_host(coordinate, site, &mut positions.collect()).expect("a footprint's is arithmetic")
    };
    let reach = |(dimension, coordinate): (usize, Value)| {
        let [start, next] = [0, 1].map(|position| at(coordinate, position));
        let origin =
            if first.is_by_index() { b.dim(array, dimension, DimField::First) } else { b.i64(0) };
        let ([least, most], mover) = (footprint.extremes(dimension), footprint.movers[dimension]);
        let step = if mover.is_some() { b.sub(next, start) } else { b.i64(1) };
        [
            b.i64(mover.map_or(-1, |it| it as i64)),
            b.add(b.sub(start, origin), b.i64(least)),
            step,
            b.i64(most - least),
        ]
    };
    let mut reaches = Vec::from_iter(first.coordinates().into_iter().enumerate().map(reach));
    reaches.resize(MAX_RANK, [b.i64(0); 4]);
    let is_written = footprint.any(Access::writes);
    let flags = [
        footprint.any(|it| it.operation.is::<Load>()),
        is_written,
        footprint.is_filled(),
        !footprint.any(|it| it.operation.is::<Atomic>()) && !holds_pointers(array.ty().element()),
        first.is_by_index() && !is_written,
        !type_of_part(footprint, site).as_array().strided,
    ];
    b.tuple(
        &[&[b.array_header(array)][..], &flags.map(|it| b.i64(it.into())), &reaches.concat()]
            .concat(),
    )
}

fn type_of_part(footprint: &Footprint, site: &LaunchSite) -> Type {
    let whole = footprint.array.ty().as_array();
    Type::array(
        whole.rank,
        whole.element,
        whole.strided || !footprint.is_dense(whole.rank - 1, &site.source.positions()),
    )
}

/// Has the accesses use the array at `header` instead. Returns what it makes that uses the positions.
fn use_part(footprint: &Footprint, header: Value, site: &LaunchSite) -> Vec<Operation> {
    let part = add_capture(
        site,
        Builder::before(*site.launch).array_at(type_of_part(footprint, site), header),
    );
    let mut captures = Vec::from_iter(site.captures().map(|it| it.1));
    let name =
        site.captures().find(|it| it.0 == site.on_host(footprint.array)).and_then(|it| it.1.name);
    *captures.last_mut().expect("it has just been added") =
        Capture { name, written: footprint.any(Access::writes) };
    site.source.op.set_captures(Some(captures));

    let (positions, mut made) = (site.source.positions(), Vec::new());
    for (access, distances) in
        footprint.accesses.iter().filter(|(it, _)| it.element.result().is_used())
    {
        let b = Builder::before(access.element);
        let coordinate = |(dimension, distance): (usize, &i64)| {
            let offset = b.i64(distance - footprint.extremes(dimension)[0]);
            let moved = footprint.movers[dimension]
                .map(|it| b.binary(BinaryOp::Add, positions[it], offset));
            made.extend(moved.and_then(Value::definition));
            moved.unwrap_or(offset)
        };
        let coordinates = Vec::from_iter(distances.iter().enumerate().map(coordinate));
        let element = b.element_at(
            part,
            &coordinates,
            Purpose::write_if(
                footprint
                    .accesses
                    .iter()
                    .any(|(it, _)| it.element == access.element && it.writes()),
            ),
        );
        made.extend(element.definition());
        access.element.result().replace_uses_with(element);
    }
    made
}

/// Gives the body, for the capture `array`, one that has its bounds and no elements. That lasts for `steps`.
fn keep_only_bounds(array: Value, steps: Operation, site: &LaunchSite) {
    let (b, whole, ty) = (Builder::before(steps), site.on_host(array), array.ty().as_array());
    for question in array.users().into_iter().filter(|it| it.is::<ArrayMap>()) {
        question.replace_with(&[add_capture(site, b.array_map(whole))]);
    }
    array
        .users()
        .into_iter()
        .filter(|it| it.is::<Element>() || it.is::<ElementAt>())
        .for_each(Operation::erase);
    let [zero, one] = [0, 1].map(|it| b.i64(it));
    let empty = b
        .alloc(
            Type::array(ty.rank, ty.element, false),
            &vec![[zero, one, zero, one, zero]; ty.rank],
            "",
        )
        .result();
    let dim = |dimension| {
        std::array::from_fn(|place| match DimField::ALL[place] {
            DimField::Pitch => zero,
            field => b.dim(whole, dimension, field),
        })
    };
    let bounds = b.view(empty, zero, &Vec::from_iter((0..ty.rank).map(dim)), ty.strided);
    let after = Builder::after(steps);
    [bounds, empty].into_iter().for_each(|it| after.free(it));

    let mut captures = Vec::from_iter(site.captures().map(|it| it.1));
    captures[replace_capture(array, bounds, site)].written = false;
    site.source.op.set_captures(Some(captures));
}
