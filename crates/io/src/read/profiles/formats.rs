//! The tables of known programs: how each is recognised, where its values are, and which rows it disowns.

use crate::read::columns::Flags;
use crate::table::{Row, Table, key};

type Names = &'static [&'static str];

pub struct Format {
    pub name: &'static str,
    /// The header has a column of each list.
    marks: &'static [Names],
    pub shape: Shape,
    /// Columns of q-values, and the highest that passes.
    q_values: &'static [(&'static str, f64)],
    /// Columns, the values that disown a row, and why.
    flags: &'static [(&'static str, Names, &'static str)],
    /// Whether the program writes logarithms to base 2.
    pub log2: bool,
}

pub enum Shape {
    /// A block of columns for each quantity.
    Blocks,
    /// A column for each run, beside these.
    RunsBeside(Names),
    /// A column for each run, to the right of this.
    RunsAfter(&'static str),
    Long(Report),
    /// No rule: the headers' families decide.
    Free,
}

/// A row for each run and protein, or for each of its precursors.
pub struct Report {
    /// The first of each list that the table has is part of a run's name.
    pub run: &'static [Names],
    pub proteins: &'static [Names],
    /// The default first. Samples prefer MaxLFQ, which takes them to be alike.
    pub quantities: Names,
    /// Quantities of precursors or fragments, which add up to a protein's.
    pub summed: Names,
    /// Labels that were measured in one run, each of which is an experiment.
    pub channel: Names,
    pub condition: Names,
}

const PLAIN: Format =
    Format { name: "", marks: &[], shape: Shape::Blocks, q_values: &[], flags: &[], log2: false };
const TRUE: Names = &["true", "1"];

static FORMATS: [Format; 14] = [
    Format {
        name: "DIA-NN report",
        marks: &[&["Run", "File.Name"], &["Protein.Group"], &["PG.Quantity", "PG.MaxLFQ", "Precursor.Id"]],
        shape: Shape::Long(Report {
            run: &[&["Run", "File.Name"]],
            proteins: &[&["Protein.Group"], &["Genes"]],
            quantities: &["PG.Quantity", "PG.MaxLFQ", "PG.Normalised", "PG.TopN"],
            summed: &["Precursor.Quantity", "Precursor.Normalised"],
            channel: &["Channel"],
            condition: &[],
        }),
        // As DIA-NN filters its own matrices.
        q_values: &[
            ("Q.Value", 0.01),
            ("Global.PG.Q.Value", 0.01),
            ("Lib.PG.Q.Value", 0.01),
            ("PG.Q.Value", 0.05),
            ("Channel.Q.Value", 0.05),
        ],
        ..PLAIN
    },
    Format {
        name: "DIA-NN",
        marks: &[&["Protein.Group", "N.Sequences"], &["Protein.Names", "N.Proteotypic.Sequences"]],
        shape: Shape::RunsBeside(&[
            "Protein.Names",
            "First.Protein.Description",
            "N.Sequences",
            "N.Proteotypic.Sequences",
            "Proteotypic",
            "Precursor.Charge",
        ]),
        ..PLAIN
    },
    Format {
        name: "Spectronaut report",
        marks: &[&["R.FileName", "R.Label"], &["PG.ProteinGroups", "PG.ProteinAccessions", "PG.Genes"]],
        shape: Shape::Long(Report {
            run: &[&["R.FileName", "R.Label"]],
            proteins: &[&["PG.ProteinGroups", "PG.ProteinAccessions"], &["PG.Genes"]],
            quantities: &["PG.Quantity", "PG.MS2Quantity", "PG.MS1Quantity"],
            summed: &["F.PeakArea", "FG.Quantity", "EG.TotalQuantity (Settings)"],
            channel: &[],
            condition: &["R.Condition"],
        }),
        q_values: &[("EG.Qvalue", 0.01), ("PG.Qvalue", 0.01), ("PG.QValue (Run-Wise)", 0.05)],
        flags: &[("EG.IsDecoy", TRUE, "decoy")],
        ..PLAIN
    },
    Format {
        name: "Spectronaut",
        marks: &[&["PG.ProteinGroups", "PG.ProteinAccessions", "PG.Genes"]],
        q_values: &[("PG.Qvalue", 0.01)],
        ..PLAIN
    },
    Format {
        name: "MSstats",
        marks: &[&["Protein"], &["LogIntensities"], &["originalRUN", "RUN"]],
        shape: Shape::Long(Report {
            run: &[&["originalRUN", "RUN"]],
            proteins: &[&["Protein"]],
            quantities: &["LogIntensities"],
            summed: &[],
            channel: &["LABEL"],
            condition: &["GROUP_ORIGINAL", "GROUP"],
        }),
        log2: true,
        ..PLAIN
    },
    Format {
        name: "MSstatsTMT",
        marks: &[&["Protein"], &["Abundance"], &["Mixture"], &["Run"], &["Channel"]],
        shape: Shape::Long(Report {
            run: &[&["Run"], &["Channel"]],
            proteins: &[&["Protein"]],
            quantities: &["Abundance"],
            summed: &[],
            channel: &[],
            condition: &["Condition"],
        }),
        log2: true,
        ..PLAIN
    },
    Format {
        name: "MSstats input",
        marks: &[&["ProteinName"], &["PeptideSequence", "PeptideModifiedSequence"], &["Run"], &["Intensity"]],
        shape: Shape::Long(Report {
            run: &[&["Run"], &["Channel"]],
            proteins: &[&["ProteinName"]],
            quantities: &[],
            summed: &["Intensity"],
            channel: &["IsotopeLabelType"],
            condition: &["Condition"],
        }),
        ..PLAIN
    },
    Format {
        name: "TMT-Integrator",
        marks: &[&["Index"], &["ReferenceIntensity"]],
        shape: Shape::RunsAfter("ReferenceIntensity"),
        log2: true,
        ..PLAIN
    },
    Format {
        name: "MaxQuant",
        marks: &[&["Majority protein IDs"], &["Protein IDs"]],
        q_values: &[("Q-value", 0.01)],
        ..PLAIN
    },
    Format { name: "FragPipe", marks: &[&["Protein ID"], &["Protein Probability"]], ..PLAIN },
    Format {
        name: "Proteome Discoverer",
        marks: &[&["Accession"], &["Master", "Checked", "Sum PEP Score", "# AAs", "Number of AAs"]],
        q_values: &[("Exp. q-value: Combined", 0.01), ("Exp. q-value", 0.01)],
        flags: &[
            (
                "Master",
                &["None", "Master Protein Candidate", "IsMasterProteinCandidate", "IsMasterProteinRejected"],
                "not a master protein",
            ),
            ("Protein FDR Confidence: Combined", &["Low", "Medium"], "confidence is not high"),
            ("Protein FDR Confidence", &["Low", "Medium"], "confidence is not high"),
        ],
        ..PLAIN
    },
    Format {
        name: "mzTab",
        marks: &[&["PRH"], &["accession"]],
        q_values: &[("opt_global_q-value", 0.01)],
        flags: &[
            ("opt_global_cv_PRIDE:0000303_decoy_hit", TRUE, "decoy"),
            ("opt_global_cv_MS:1002217_decoy_peptide", TRUE, "decoy"),
        ],
        ..PLAIN
    },
    Format { name: "PCprophet", marks: &[&["GN"], &["ID"]], shape: Shape::Free, ..PLAIN },
    Format { name: "matrix", shape: Shape::Free, ..PLAIN },
];

impl Format {
    pub fn of(table: &Table) -> &'static Self {
        let fits = |format: &&Self| format.marks.iter().all(|names| table.column(names).is_some());
        FORMATS.iter().find(fits).unwrap_or(&PLAIN)
    }
}

/// The rules by which the rows of one table are dropped.
pub struct Filter {
    common: Flags,
    q_values: Vec<(usize, f64, String)>,
    flags: Vec<(usize, Names, &'static str)>,
}

impl Filter {
    pub fn new(table: &Table, format: &Format) -> Self {
        let q_value = |&(name, most): &(&str, f64)| {
            let column = table.column(&[name])?;
            Some((column, most, format!("{} above {most}", table.label(column))))
        };
        let flag =
            |&(name, values, reason): &(&str, Names, _)| Some((table.column(&[name])?, values, reason));
        Self {
            common: Flags::of(table),
            q_values: format.q_values.iter().filter_map(q_value).collect(),
            flags: format.flags.iter().filter_map(flag).collect(),
        }
    }

    pub fn columns(&self) -> Vec<usize> {
        self.q_values.iter().map(|rule| rule.0).chain(self.flags.iter().map(|flag| flag.0)).collect()
    }

    pub fn reason(&self, row: Row) -> Option<&str> {
        let is_set = |column: usize, values: Names| {
            values.iter().any(|set| row.text(column).eq_ignore_ascii_case(set))
        };
        let fails = |column: usize, most: f64| row.try_number(column).is_some_and(|q_value| q_value > most);
        (self.common.reason(row))
            .or_else(|| self.flags.iter().find(|flag| is_set(flag.0, flag.1)).map(|flag| flag.2))
            .or_else(|| self.q_values.iter().find(|rule| fails(rule.0, rule.1)).map(|rule| &*rule.2))
    }
}

/// Whether each row is a peptide or a precursor.
pub fn lists_peptides(table: &Table) -> bool {
    let names = [
        "peptide",
        "peptidesequence",
        "sequence",
        "modifiedsequence",
        "strippedsequence",
        "annotatedsequence",
    ];
    let are_short = |column: usize| table.preview().all(|row| row.text(column).len() < 100);
    (table.header().iter().enumerate()).any(|(column, header)| {
        names.contains(&&*key(header))
            && !crate::read::columns::is_numeric(table, column)
            && are_short(column)
    })
}
