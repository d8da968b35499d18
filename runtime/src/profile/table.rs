//! Text in columns.

use std::iter::{once, zip};

#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

/// A line of titles and one for each row, all behind `margin`. An empty column is left out.
pub fn lay_out<const N: usize>(margin: &str, columns: [Column; N], rows: &[[String; N]]) -> String {
    let titles = columns.map(|(Column::Left(title) | Column::Right(title))| title.to_owned());
    let width_of = |column: usize| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max();
        widest.filter(|&width| width > 0).map(|width| width.max(titles[column].len()))
    };
    let widths: Vec<_> = (0..N).map(width_of).collect();
    let line = |row: &[String; N]| {
        let cells = zip(row, zip(columns, &widths)).filter_map(|(text, (column, &width))| {
            width.map(|width| match column {
                Column::Left(_) => format!("{text:<width$}"),
                Column::Right(_) => format!("{text:>width$}"),
            })
        });
        format!("{margin}{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    once(&titles).chain(rows).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_fit_their_widest_cell_and_empty_ones_are_left_out() {
        let columns = [Column::Left("line"), Column::Left("grid"), Column::Right("calls")];
        let rows = [["é.chpl:10", "", "7"], ["a:1", "", ""]].map(|row| row.map(str::to_owned));
        let expected = "! line       calls\n! é.chpl:10      7\n! a:1\n";
        assert_eq!(lay_out("! ", columns, &rows), expected);
    }
}
