//! Passing an outlined loop one more value.

use belfry_dialects::Value;
use belfry_dialects::ops::Capture;

use crate::analysis::site::Site;

/// Has the site's launch pass `value`, and returns it as the body sees it. The site is then stale.
pub fn add_capture(site: &Site, value: Value, description: Capture) -> Value {
    let source = &site.source;
    site.launch.add_capture(value);
    let described = source.op.captures().into_iter().flatten().chain([description]);
    source.op.set_captures(Some(described.collect()));
    if let Some(combine) = source.combine {
        combine.insert_parameter(combine.inputs().len(), value.ty());
    }
    source.body.insert_parameter(source.body.inputs().len(), value.ty())
}
