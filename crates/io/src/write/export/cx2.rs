//! CX2, the JSON network format of Cytoscape and NDEx.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use super::{Export, PAIR_ATTRIBUTES, Value};

impl Export<'_> {
    pub fn cx2(&self, out: &mut dyn Write) -> io::Result<()> {
        let nodes = self.nodes().map(|(id, name, ids)| {
            let mut node = json!({"id": id.index(), "v": {"name": name, "complexes": ids}});
            for (attribute, text) in self.gene_attributes(id) {
                node["v"][attribute] = text.into();
            }
            node
        });
        let edges = self.pairs.iter().enumerate().map(|(id, pair)| {
            let values = PAIR_ATTRIBUTES.iter().filter_map(|&(name, _, value)| match value(pair) {
                Value::Text(text) => Some((name.into(), text.into())),
                Value::Number(number) => Some((name.into(), number.into())),
                Value::Absent => None,
            });
            json!({"id": id, "s": pair.edge.a.index(), "t": pair.edge.b.index(), "v": values.collect::<Map<_, _>>()})
        });
        let label = if self.genes.is_empty() { "name" } else { "label" };
        let aspects: [(&str, usize, Box<dyn Iterator<Item = Json>>); 5] = [
            ("attributeDeclarations", 1, Box::new([declarations(self.node_texts())].into_iter())),
            ("networkAttributes", 1, Box::new([json!({"name": "plexmap complexes"})].into_iter())),
            ("nodes", self.nodes().count(), Box::new(nodes)),
            ("edges", self.pairs.len(), Box::new(edges)),
            ("visualProperties", 1, Box::new([style(label)].into_iter())),
        ];
        let counts: Vec<_> =
            aspects.iter().map(|(name, count, _)| json!({"name": name, "elementCount": count})).collect();
        writeln!(out, "[{},", json!({"CXVersion": "2.0", "hasFragments": false}))?;
        writeln!(out, "{},", json!({"metaData": counts}))?;
        // An element at a time, since a tree of all the edges would take gigabytes.
        for (name, _, elements) in aspects {
            write!(out, "{{\"{name}\":[")?;
            for (at, element) in elements.enumerate() {
                write!(out, "{}\n{element}", if at == 0 { "" } else { "," })?;
            }
            writeln!(out, "]}},")?;
        }
        writeln!(out, "{}]", json!({"status": [{"error": "", "success": true}]}))
    }
}

fn declarations(node_texts: &[&str]) -> Json {
    let mut nodes: Map<_, _> = node_texts.iter().map(|&name| (name.into(), json!({"d": "string"}))).collect();
    nodes.insert("complexes".into(), json!({"d": "list_of_string"}));
    let edges = PAIR_ATTRIBUTES
        .map(|(name, number, _)| (name.into(), json!({"d": if number { "double" } else { "string" }})));
    json!({
        "networkAttributes": {"name": {"d": "string"}},
        "nodes": nodes,
        "edges": Map::from_iter(edges),
    })
}

/// Without it, Cytoscape shows no names.
fn style(label: &str) -> Json {
    json!({
        "default": {
            "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
            "node": {"NODE_SHAPE": "ellipse", "NODE_BACKGROUND_COLOR": "#56B4E9"},
            "edge": {"EDGE_LINE_COLOR": "#999999"},
        },
        "nodeMapping": {
            "NODE_LABEL": {"type": "PASSTHROUGH", "definition": {"attribute": label, "type": "string"}},
        },
        "edgeMapping": {},
    })
}
