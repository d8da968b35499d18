//! `extern { }` blocks: what the C in one declares, as Chapel's `extern` declarations.
//!
//! The block and its headers are preprocessed and parsed. Whatever the Chapel file mentions, and
//! whatever is not from a system header, is spelt in Chapel along with the types that it needs.

mod declarations;
mod macros;
mod outline;
mod spelling;

use belfry_diagnostics::{Diagnostic, SourceMap, Span};
use lang_c::driver::{Config, parse_preprocessed};
use rustc_hash::FxHashSet;

use crate::compiler::{Compiler, Options};
use crate::error::Result;
use crate::text::{lines_with_offsets, words};
use declarations::Declarations;

/// The body of a Chapel module with the declarations of the `code` that stands at `span`.
pub fn declarations_of(
    code: &str,
    span: Span,
    sources: &SourceMap,
    options: &Options,
) -> Result<String> {
    let located = |error: Diagnostic| Diagnostic { span: Some(span), ..error };
    let compiler = Compiler::new(&[], &[(code.into(), span)], sources, options).map_err(located)?;
    let expanded = compiler.expanded().map_err(located)?;
    let mentioned: FxHashSet<_> = words(&sources[span.file].text).collect();
    let own = Regions::outside_system_headers(&expanded);
    let is_wanted = |name: &str, offset| own.contain(offset) || mentioned.contains(name);

    let outline = outline::without_bodies(&expanded)
        .map_err(|excess| Diagnostic::error(span, format!("in this extern block, {excess}")))?;
    // The C compiler explains a mistake best, and the parser may take very long to give up on one.
    compiler.assembly_of(compiler.prelude()).map_err(located)?;
    let parsed = parse_preprocessed(&Config::with_gcc(), outline).map_err(|error| {
        let (place, _) = error.get_location();
        let what = format!("the C at {}:{} in an extern block", place.file, place.line);
        Diagnostic::unsupported(span, what)
    })?;
    let mut declarations = Declarations::of(&parsed.unit);
    macros::add_constants(&expanded, &mut declarations);
    Ok(format!("public use CTypes;\n{}", declarations.text(is_wanted)))
}

/// Parts of preprocessed text: where each starts, and whether it counts.
struct Regions(Vec<(usize, bool)>);

impl Regions {
    /// By the line markers, `# line "file" flags`, in which the flag 3 means a system header.
    fn outside_system_headers(expanded: &str) -> Self {
        let markers = lines_with_offsets(expanded).filter_map(|(offset, line)| {
            let (place, flags) = line.strip_prefix("# ")?.rsplit_once('"')?;
            Some((offset, !flags.contains('3') && !place.ends_with('>')))
        });
        Regions(markers.collect())
    }

    fn contain(&self, offset: usize) -> bool {
        let after = self.0.partition_point(|&(start, _)| start <= offset);
        after > 0 && self.0[after - 1].1
    }
}
