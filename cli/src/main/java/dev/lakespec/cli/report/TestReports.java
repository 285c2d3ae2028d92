package dev.lakespec.cli.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.TestPrinter;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The results of unit tests, for other programs. */
public final class TestReports {
  private static final TestPrinter PLAIN = new TestPrinter(false);

  private TestReports() {}

  public static ObjectNode json(List<TestResult> results) {
    ObjectNode document = Json.object();
    ArrayNode tests = document.putArray("tests");
    for (TestResult result : results) {
      ObjectNode test =
          tests
              .addObject()
              .put("name", result.name())
              .put("status", result.passed() ? "passed" : "failed");
      if (!result.passed()) {
        test.put("message", PLAIN.details(result));
      }
    }
    return document;
  }

  /** The XML that CI services know from JUnit. */
  public static String junit(List<TestResult> results) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", "lakespec");
      xml.writeAttribute("tests", String.valueOf(results.size()));
      xml.writeAttribute(
          "failures", String.valueOf(results.stream().filter(result -> !result.passed()).count()));
      xml.writeAttribute("errors", "0");
      for (TestResult result : results) {
        xml.writeCharacters("\n  ");
        write(result, xml);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException impossible) {
      throw new IllegalStateException(impossible);
    }
    return text + "\n";
  }

  private static void write(TestResult result, XMLStreamWriter xml) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("name", result.name());
    xml.writeAttribute(
        "classname",
        Display.printable(result.place().substring(0, result.place().lastIndexOf(':'))));
    xml.writeAttribute("time", BigDecimal.valueOf(result.took().toMillis(), 3).toPlainString());
    if (!result.passed()) {
      String details = PLAIN.details(result);
      xml.writeStartElement("failure");
      xml.writeAttribute("message", details.lines().findFirst().orElseThrow());
      xml.writeCharacters(details);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }
}
