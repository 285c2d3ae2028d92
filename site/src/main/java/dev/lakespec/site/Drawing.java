package dev.lakespec.site;

import dev.lakespec.program.text.Display;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;
import org.jspecify.annotations.Nullable;

/**
 * A lineage graph as the Eclipse Layout Kernel lays it out: from left to right, with a band for
 * each layer.
 */
record Drawing(long width, long height, List<Band> bands, List<Box> boxes, List<Arrow> arrows) {
  private static final int LARGE_GRAPH_NODES = 100;
  private static final int BOX_HEIGHT = 46;
  private static final int LONGEST_LABEL = 32;
  private static final int BAND_MARGIN = 16;

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  record Band(String layer, long x, long width) {}

  record Box(Node node, String label, long x, long y, long width, boolean current) {}

  /** An edge of the graph. {@code path} is SVG path data. */
  record Arrow(String from, String to, String path) {}

  /**
   * Draws the nodes in {@code shown}.
   *
   * @param current the node to highlight, because the drawing is for its page; null for the whole
   *     lake
   */
  static Drawing of(List<Node> shown, Nodes nodes, @Nullable Node current) {
    ElkNode graph = graph(shown.size());
    Map<String, ElkNode> placed = new LinkedHashMap<>();
    for (Node node : shown) {
      ElkNode box = ElkGraphUtil.createNode(graph);
      box.setIdentifier(node.name());
      box.setDimensions(Math.max(132, 24 + 8 * Display.width(label(node))), BOX_HEIGHT);
      box.setProperty(LayeredOptions.PARTITIONING_PARTITION, nodes.layers().indexOf(node.layer()));
      placed.put(node.name(), box);
    }
    List<ElkEdge> edges =
        shown.stream()
            .flatMap(
                node ->
                    nodes.inputsOf(node).stream()
                        .filter(input -> placed.containsKey(input.name()))
                        .map(
                            input ->
                                ElkGraphUtil.createSimpleEdge(
                                    placed.get(input.name()), placed.get(node.name()))))
            .toList();
    new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());
    List<Box> boxes =
        placed.values().stream()
            .map(
                box -> {
                  Node node = nodes.named(box.getIdentifier());
                  return new Box(
                      node,
                      label(node),
                      Math.round(box.getX()),
                      Math.round(box.getY()),
                      Math.round(box.getWidth()),
                      current != null && current.name().equals(node.name()));
                })
            .toList();
    return new Drawing(
        Math.round(graph.getWidth()),
        Math.round(graph.getHeight()),
        nodes.layers().stream().flatMap(layer -> band(layer, boxes).stream()).toList(),
        boxes,
        edges.stream().map(Drawing::arrow).toList());
  }

  private static ElkNode graph(int size) {
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    graph.setProperty(LayeredOptions.PARTITIONING_ACTIVATE, true);
    graph.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
    graph.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);
    graph.setProperty(LayeredOptions.MERGE_EDGES, true);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 14.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 56.0);
    graph.setProperty(
        LayeredOptions.PADDING, new ElkPadding(44, BAND_MARGIN + 8, BAND_MARGIN, BAND_MARGIN + 8));
    if (size > LARGE_GRAPH_NODES) {
      // On a large graph, the default strategies are slow and spread the nodes over many screens.
      graph.setProperty(LayeredOptions.THOROUGHNESS, 1);
      graph.setProperty(
          LayeredOptions.LAYERING_STRATEGY,
          org.eclipse.elk.alg.layered.options.LayeringStrategy.LONGEST_PATH);
      graph.setProperty(
          LayeredOptions.NODE_PLACEMENT_STRATEGY,
          org.eclipse.elk.alg.layered.options.NodePlacementStrategy.SIMPLE);
      graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 0.0);
    }
    return graph;
  }

  private static String label(Node node) {
    return Display.shortened(
        node.entity() == null ? node.name() : node.entity().name().name(), LONGEST_LABEL);
  }

  private static Optional<Band> band(String layer, List<Box> boxes) {
    java.util.LongSummaryStatistics edges =
        boxes.stream()
            .filter(box -> box.node().layer().equals(layer))
            .flatMapToLong(box -> java.util.stream.LongStream.of(box.x(), box.x() + box.width()))
            .summaryStatistics();
    return edges.getCount() == 0
        ? Optional.empty()
        : Optional.of(
            new Band(
                layer,
                edges.getMin() - BAND_MARGIN,
                edges.getMax() - edges.getMin() + 2 * BAND_MARGIN));
  }

  /** A curve through the points of the edge's route. The curve is horizontal at each point. */
  private static Arrow arrow(ElkEdge edge) {
    StringBuilder path = new StringBuilder();
    KVector last = null;
    for (KVector point : ElkUtil.createVectorChain(edge.getSections().get(0))) {
      if (last == null) {
        path.append('M');
      } else {
        long middle = Math.round((last.x + point.x) / 2);
        path.append(
            "C"
                + middle
                + " "
                + Math.round(last.y)
                + " "
                + middle
                + " "
                + Math.round(point.y)
                + " ");
      }
      path.append(Math.round(point.x) + " " + Math.round(point.y));
      last = point;
    }
    return new Arrow(
        edge.getSources().get(0).getIdentifier(),
        edge.getTargets().get(0).getIdentifier(),
        path.toString());
  }
}
