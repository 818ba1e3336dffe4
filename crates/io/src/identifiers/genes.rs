//! The gene names that the inputs carry beside their identifiers.

use plexmap_core::data::protein::Protein;

use super::escape;

/// They label proteins for a reader, and identify none: two proteins may have one gene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneNames {
    /// The genes of each protein: several if it was only ever seen in a group. Empty if no protein has one.
    pub(crate) by_protein: Vec<Vec<String>>,
}

impl GeneNames {
    pub fn is_empty(&self) -> bool {
        self.by_protein.is_empty()
    }

    pub fn of(&self, protein: Protein) -> &[String] {
        self.by_protein.get(protein.index()).map_or_default(Vec::as_slice)
    }

    /// A protein's genes between semicolons; empty if it has none.
    pub fn label(&self, protein: Protein) -> String {
        self.of(protein).join(";")
    }

    /// As [`Self::label`], for text outputs.
    pub fn escaped(&self, protein: Protein) -> String {
        self.of(protein).iter().map(|gene| escape::name(gene)).collect::<Vec<_>>().join(";")
    }

    /// The proteins with the best claim to `gene`. Letter case counts first, and then having no other gene.
    pub fn proteins(&self, gene: &str) -> Vec<Protein> {
        let gene = escape::read(gene);
        let claim = |protein: Protein| {
            let own = self.of(protein);
            let fits = own.iter().any(|name| name.eq_ignore_ascii_case(&gene));
            fits.then(|| (own.iter().any(|name| *name == gene), own.len() == 1))
        };
        let all = Protein::first(self.by_protein.len());
        let best = all.clone().filter_map(claim).max();
        all.filter(|&protein| best.is_some() && claim(protein) == best).collect()
    }
}
