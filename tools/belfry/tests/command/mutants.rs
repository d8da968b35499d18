//! The test programs, each changed at random: the compiler must accept it or say where it is wrong.
//!
//! `BELFRY_MUTANTS=1000..9000` picks other seeds than the few that are tried by default.

use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;

use crate::support::Project;

const STRANGERS: &str = "0 -1 9223372036854775807 18446744073709551615 0.5 2i true nil none '' 'é' \
    b'x' (1,2.0) (1,) [1,2] {1..2} {1..2,1..2} 1.. .. 1..0 here this super int real(32) string \
    bool void nothing range domain(1) locale RootClass owned integral _ ? ?t writeln";
const KEYWORDS: &str = "var const param type ref in out inout; for forall foreach coforall; \
    proc iter; record class; return yield throw delete; reduce scan; owned shared borrowed unmanaged; \
    begin sync serial local defer try";
const OPERATORS: &str = "+ - * / % ** << >> & | ^ && || == < .. by # align : , . = += <=>";

#[test]
fn no_mutant_crashes_the_compiler() {
    let seeds = env::var("BELFRY_MUTANTS").unwrap_or("0..100".to_owned());
    let (first, end) = seeds.split_once("..").expect("the seeds are a range");
    let programs = programs_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/programs"));
    let (project, mut crashes) = (Project::new(""), 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let random = &mut Rng::with_seed(seed);
        let original = fs::read_to_string(random.choice(&programs).unwrap()).unwrap();
        let mutant = mutated(&original, random);
        project.write("a.chpl", &mutant);
        let printed = project.shell("ulimit -v 4000000 -t 20 -c 0; $BELFRY check --verify a.chpl");
        let is_located = printed.stderr.lines().any(|line| line.contains(": error: "));
        if printed.stderr.contains("internal error") || !printed.succeeded && !is_located {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant{seed}.chpl"));
            fs::write(&kept, mutant).unwrap();
            println!("{}: {}", kept.display(), printed.stderr);
            crashes += 1;
        }
    }
    assert_eq!(crashes, 0);
}

#[test]
fn an_iterator_in_the_place_of_a_procedure_is_refused() {
    for program in ["extern iter f(): int; writeln(f());", "record R { iter init() {} } new R();"] {
        let printed = Project::new(program).try_belfry("check a.chpl");
        printed.assert_refused(&["a.chpl:1: error: an iterator cannot be"]);
    }
}

#[test]
fn c_that_the_parser_would_never_finish_is_refused() {
    let program = format!("extern {{ enum e {{ A = {} }}; }}", "-".repeat(60));
    Project::new(&program).try_belfry("check a.chpl").assert_refused(&["a.chpl:1: error: "]);
}

fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let programs = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => programs_in(&path),
        Some(extension) if extension == "chpl" => vec![path],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(programs).collect()
}

/// Most changes keep the syntax sound, so that they reach the later phases.
fn mutated(program: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> = program.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let statements: Vec<_> = (0..lines.len()).filter(|&at| lines[at].ends_with(';')).collect();
    let mut pick = || random.choice(&statements).copied();
    if let (Some(from), Some(to)) = (pick(), pick())
        && random.u8(..4) == 0
    {
        let moved = if random.bool() { std::mem::take(&mut lines[from]) } else { lines[from] };
        lines.insert(to, moved);
        return lines.join("\n");
    }
    let text = lines.join("\n");
    let mut tokens = tokens_of(&text);
    for _ in 0..1000 {
        let at = random.usize(..tokens.len());
        if let Some(other) = replacement(&tokens, at, random).filter(|&other| other != tokens[at]) {
            tokens[at] = other;
            break;
        }
    }
    tokens.concat()
}

/// Words, and single characters between them.
fn tokens_of(text: &str) -> Vec<&str> {
    let pieces = text.split_inclusive(|letter| !is_in_word(letter));
    let halves =
        pieces.map(|piece| piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len()));
    halves
        .flat_map(|(word, mark)| [word, mark])
        .filter(|token| !token.is_empty())
        .chain([""])
        .collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn replacement<'a>(tokens: &[&'a str], at: usize, random: &mut Rng) -> Option<&'a str> {
    let words = |list: &'static str| list.split_whitespace().collect::<Vec<_>>();
    let mut families = KEYWORDS.split(';').chain([OPERATORS]).map(words);
    let is_word = |token: &&str| token.starts_with(is_in_word);
    match families.find(|family| family.contains(&tokens[at])) {
        Some(_) if [",", "."].contains(&tokens[at]) && random.u8(..8) > 0 => None,
        Some(family) => random.choice(family),
        None if !is_word(&tokens[at]) => None,
        None if random.bool() => random.choice(words(STRANGERS)),
        None => random.choice(&tokens[at.saturating_sub(60)..at]).copied().filter(is_word),
    }
}
