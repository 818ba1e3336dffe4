//! What training learns, apart from any run: it names no protein, and can be applied to other evidence.

pub mod calibration;
pub mod classifier;
pub mod ranker;
pub mod schema;

use self::calibration::Calibration;
use self::classifier::Classifier;
use self::ranker::Rankers;
use self::schema::Schema;
use crate::method::Method;

pub struct Model {
    pub method: Method,
    pub schema: Schema,
    pub classifier: Classifier,
    pub calibration: Calibration,
    /// They are fitted on the network that the classifier gives. Without them, a plain rule ranks the candidates.
    pub rankers: Option<Rankers>,
    /// The SHA-256 of each file that it learned from, sorted.
    pub inputs: Vec<String>,
}

impl Model {
    /// Each column's share of what the classifier gained in training.
    pub fn gain_shares(&self) -> impl Iterator<Item = f64> {
        let total = self.classifier.gains().iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.classifier.gains().iter().map(move |gain| gain / total)
    }
}
