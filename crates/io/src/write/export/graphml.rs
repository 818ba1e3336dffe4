//! GraphML, which Cytoscape, Gephi, igraph and networkx read.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Export, PAIR_ATTRIBUTES, Value, printable};

type Xml<'a> = Writer<&'a mut dyn Write>;

impl Export<'_> {
    pub fn graphml(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut xml = Writer::new_with_indent(out, ' ', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let root =
            xml.create_element("graphml").with_attribute(("xmlns", "http://graphml.graphdrawing.org/xmlns"));
        root.write_inner_content(|xml| {
            let of_edges = PAIR_ATTRIBUTES.map(|(name, number, _)| ("edge", name, number));
            let of_nodes = self.node_texts().iter().chain(&["complexes"]).map(|&name| ("node", name, false));
            for (owner, name, number) in of_nodes.chain(of_edges) {
                let kind = if number { "double" } else { "string" };
                let attributes = [("id", name), ("for", owner), ("attr.name", name), ("attr.type", kind)];
                xml.create_element("key").with_attributes(attributes).write_empty()?;
            }
            let graph = xml.create_element("graph").with_attribute(("edgedefault", "undirected"));
            graph.write_inner_content(|xml| self.graph(xml)).map(drop)
        })?;
        writeln!(xml.into_inner())
    }

    /// A node's id is a number, since GraphML allows few characters there.
    fn graph(&self, xml: &mut Xml) -> io::Result<()> {
        for (protein, name, ids) in self.nodes() {
            let node =
                xml.create_element("node").with_attribute(("id", format!("n{}", protein.index()).as_str()));
            node.write_inner_content(|xml| {
                data(xml, "name", &printable(name))?;
                for (attribute, text) in self.gene_attributes(protein) {
                    data(xml, attribute, &printable(&text))?;
                }
                data(xml, "complexes", &ids.join(" "))
            })?;
        }
        for pair in &self.pairs {
            let [source, target] = [pair.edge.a, pair.edge.b].map(|protein| format!("n{}", protein.index()));
            let edge =
                xml.create_element("edge").with_attributes([("source", &*source), ("target", &*target)]);
            edge.write_inner_content(|xml| {
                PAIR_ATTRIBUTES.iter().try_for_each(|(name, _, value)| match value(pair) {
                    Value::Text(text) => data(xml, name, &text),
                    Value::Number(number) => data(xml, name, &number.to_string()),
                    Value::Absent => Ok(()),
                })
            })?;
        }
        Ok(())
    }
}

fn data(xml: &mut Xml, key: &str, text: &str) -> io::Result<()> {
    xml.create_element("data").with_attribute(("key", key)).write_text_content(BytesText::new(text)).map(drop)
}
