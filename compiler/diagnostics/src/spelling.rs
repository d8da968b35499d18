//! Guessing which name was meant.

/// Those of `known` that `written` may be a slip for, the likeliest first. A third of its letters may
/// be wrong, missing or swapped, and case counts only in a tie.
pub fn similar_names<N: AsRef<str> + Ord>(
    written: &str,
    known: impl IntoIterator<Item = N>,
) -> impl Iterator<Item = N> {
    let (lowered, most_edits) = (written.to_lowercase(), written.chars().count() / 3);
    let rank = |name: N| {
        let edits = strsim::osa_distance(&lowered, &name.as_ref().to_lowercase());
        (edits <= most_edits && name.as_ref() != written)
            .then(|| (edits, strsim::osa_distance(written, name.as_ref()), name))
    };
    let mut ranked: Vec<_> = known.into_iter().filter_map(rank).collect();
    ranked.sort();
    ranked.dedup();
    ranked.into_iter().map(|(.., name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_allows_few_slips() {
        let similar = |written| {
            similar_names(written, ["writef", "writeln", "N", "m", "sum"]).collect::<Vec<_>>()
        };
        assert_eq!(similar("writeLn"), ["writeln", "writef"]);
        assert_eq!(similar("smu"), ["sum"]);
        assert_eq!(similar("n"), ["N"]);
        assert!(similar("x").is_empty() && similar("sum").is_empty());
    }
}
