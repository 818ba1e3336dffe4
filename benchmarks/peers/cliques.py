"""Times igraph's maximal cliques. Usage: python -m peers.cliques EDGES"""

import json
import os
import sys

import igraph

from peers.tables import fastest

if __name__ == "__main__":
    graph = igraph.Graph.Read_Ncol(sys.argv[1], directed=False).simplify()
    # Writing to a file spares igraph the making of Python objects; it gets the faster way.
    listed = fastest(lambda: graph.maximal_cliques(min=2))
    written = fastest(lambda: graph.maximal_cliques(min=2, file=os.devnull))
    print(json.dumps({"seconds": min(listed, written), "cliques": len(graph.maximal_cliques(min=2))}))
