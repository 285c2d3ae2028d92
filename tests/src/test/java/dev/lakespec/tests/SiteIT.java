package dev.lakespec.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.print.PrintOptions;

/** The site of {@code lakespec docs}, from disk, in headless Chromium. */
@Slow("starts a browser")
class SiteIT {
  private static ChromeDriver browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Tools.onPath("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // It does not start as root otherwise.
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Tools.onPath("chromedriver").toFile())
                .build(),
            options);
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(20));
  }

  @AfterAll
  static void stopBrowser() {
    Optional.ofNullable(browser).ifPresent(ChromeDriver::quit);
  }

  private void open(TestProject project, String page) {
    project.run("docs").ok();
    browser.get(project.folder.resolve("site/" + page).toUri().toString());
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(each -> each.getDomProperty("textContent"))
        .toList();
  }

  @Test
  void aReaderSearchesOpensAnEntityAndFollowsAColumn() throws IOException {
    open(TestProject.offline(folder).copy("privacy"), "index.html");
    find("#search").sendKeys("silver mem");
    assertThat(texts("#results a")).first().asString().startsWith("silver.members");
    find("#search").sendKeys(Keys.ENTER);

    browser.findElement(By.xpath("//button[text()='born']")).click();
    assertThat(texts(".box.on .followed"))
        .containsExactlyInAnyOrder("born", "born", "born", "decade");
    assertThat(texts("#trail a"))
        .containsExactly(
            "bronze.members.born",
            "landing.members.born",
            "gold.generations.decade",
            "gold.generations");
    assertThat(find("main").getText())
        .contains("identifies member", "sensitive", "valid_email", "CREATE TABLE silver.members");

    browser.findElement(By.linkText("gold.generations.decade")).click();
    assertThat(find(".box.current.on[data-name='gold.generations'] .followed").getText())
        .isEqualTo("decade");
    String light = find("body").getCssValue("background-color");
    find("#theme").click();
    assertThat(find("body").getCssValue("background-color")).isNotEqualTo(light);

    browser.findElement(By.linkText("Folders")).click();
    assertThat(find(".tree").getText()).contains("members_error/ silver.members_error");
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
  }

  private static List<String> search(String query) {
    find("#search").clear();
    find("#search").sendKeys(query);
    return texts("#results a");
  }

  private static List<String> follow(TestProject project, String object, String column) {
    browser.get(
        project.folder.resolve("site/lineage.html").toUri()
            + "#object="
            + object
            + "&column="
            + column);
    return texts("#trail li");
  }

  private static long number(String script) {
    return ((Number) browser.executeScript("return " + script)).longValue();
  }

  @Test
  void allPersonalDataCanBeFoundAndAMaskIsShownWhereItApplies() throws IOException {
    open(TestProject.offline(folder).copy("privacy"), "entities/gold.contacts.html");

    assertThat(search("email"))
        .containsExactly(
            "emaillanding.members",
            "emailbronze.members",
            "emailsilver.members",
            "emailsilver.members_error",
            "emailsilver.members_events",
            "emailgold.contacts",
            "emailgold.contacts_secured");
    assertThat(find(".alert").getText())
        .contains("only the view gold.contacts_secured applies masks");
    assertThat(find("[data-column=email]").getText())
        .contains("regexp_replace", "only in gold.contacts_secured");
    assertThat(find("main").getText()).doesNotContain("the reader does not see");
    browser.findElement(By.linkText("Personal data")).click();
    browser.findElement(By.linkText("silver.members_error")).click();
    assertThat(texts(".follow")).contains("email", "_violations");
  }

  @Test
  void lineageTellsEveryUseAndEveryKindOfOrigin() throws IOException {
    TestProject shop = TestProject.offline(folder.resolve("shop")).copy("shop");
    TestProject cdc = TestProject.offline(folder.resolve("cdc")).copy("cdc");
    open(cdc, "index.html");
    assertThat(follow(cdc, "bronze.customer_events", "op"))
        .contains("silver.plan_history merges by it")
        .noneMatch(line -> line.contains("plan_history.op"));

    open(shop, "index.html");
    assertThat(follow(shop, "raw.orders", "customer_id"))
        .contains("curated.daily_sales joins on it");
    assertThat(texts(".box.uses title")).containsExactly("curated.daily_sales");
    assertThat(follow(shop, "raw.orders", "ingest_date"))
        .contains("landing.orders the metadata of its files (file_modification_time)");
    assertThat(follow(shop, "curated.daily_sales", "orders"))
        .contains("enriched.orders a count of its rows");
    assertThat(follow(shop, "curated.daily_sales", "country"))
        .contains("raw.customers.address.country derived");
    assertThat(follow(shop, "raw.customers", "address.city"))
        .contains("enriched.customers.city derived")
        .noneMatch(line -> line.contains("country"));
    assertThat(follow(shop, "enriched.orders", "amount")).contains("no_revenue_is_lost checks it");

    assertThat(search("revenue"))
        .contains("revenuecurated.daily_sales", "no_revenue_is_lostassertion");
    find("#search").sendKeys(Keys.ENTER);
    assertThat(texts("dd a")).containsExactly("curated.daily_sales", "enriched.orders");
    browser.findElement(By.linkText("enriched.orders")).click();
    assertThat(texts("dd a")).contains("no_revenue_is_lost");
    assertThat(find(".rules").getText())
        .contains("converts from STRING to DECIMAL(12,2)", "quarantined in enriched.orders_error")
        .doesNotContain("implied");
  }

  @Test
  void aPageWorksByKeyboardOnAPhoneOnPaperAndAfterBack() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .copy("shop")
            .write(
                "more.lake",
                "ENTITY enriched.wide ("
                    + IntStream.range(0, 60).mapToObj(at -> "c" + at + " INT, ").collect(joining())
                    + "s STRUCT<inner: INT COMMENT 'Far below'>) SOURCE erp;");
    open(project, "entities/enriched.orders.html");

    new Actions(browser).sendKeys(Keys.TAB).perform();
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("Skip to the content");
    new Actions(browser).sendKeys(Keys.ENTER).sendKeys(Keys.END).perform();
    browser.executeAsyncScript(
        "const wait = () => scrollY + innerHeight + 2 > document.body.scrollHeight ? arguments[0]() : setTimeout(wait, 50); wait()");
    find(".copy").sendKeys(Keys.ENTER);
    browser.findElement(By.xpath("//button[text()='Copied']"));
    find("#search").sendKeys(Keys.chord(Keys.CONTROL, "v"));
    assertThat(find("#search").getDomProperty("value")).contains("CREATE TABLE enriched.orders");
    assertThat(
            Pattern.compile("/Type /Page\\b")
                .matcher(
                    new String(
                        Base64.getDecoder().decode(browser.print(new PrintOptions()).getContent()),
                        ISO_8859_1))
                .results())
        .hasSizeGreaterThan(2);

    assertThat(search("far below")).containsExactly("s.innerenriched.wide");
    browser.executeScript("scrollTo(0, 500)");
    find("#results a").click();
    assertThat(find(".chosen").getText()).contains("inner", "Far below");
    assertThat(number("document.querySelector('.chosen').getBoundingClientRect().top"))
        .isBetween(50L, number("innerHeight") - 20);
    browser.navigate().back();
    assertThat(find("#search").getDomProperty("value")).isEqualTo("far below");
    assertThat(number("scrollY")).isEqualTo(500);

    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    try {
      assertThat(number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(390);
      assertThat(
              browser.executeScript(
                  """
         const broken = [];
         const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
         for (let text; (text = texts.nextNode()); ) {
           for (const word of text.data.matchAll(/\\w+/g)) {
             const range = new Range();
             range.setStart(text, word.index);
             range.setEnd(text, word.index + word[0].length);
             if (range.getClientRects().length > 1) broken.push(word[0]);
           }
         }
         return broken;"""))
          .isEqualTo(List.of());
    } finally {
      browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  @Test
  void aHostMayServeAPageWithoutItsEnding() throws IOException {
    TestProject project = TestProject.offline(folder).copy("shop");
    project.run("docs").ok();
    HttpServer host =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    host.createContext(
        "/",
        request -> {
          String path = "site" + request.getRequestURI().getPath();
          byte[] content =
              Files.readAllBytes(
                  project.folder.resolve(path.contains("/assets/") ? path : path + ".html"));
          request.sendResponseHeaders(200, content.length);
          request.getResponseBody().write(content);
          request.close();
        });
    host.start();
    try {
      browser.get("http://127.0.0.1:" + host.getAddress().getPort() + "/entities/raw.orders");
      find(".follow").click();
      assertThat(texts("#trail a")).contains("landing.orders.order_id");
      assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    } finally {
      host.stop(0);
    }
  }

  @Test
  void aUsersTextStaysText() throws IOException {
    String text = "</script><img src=x onerror=alert(1)>\"&amp;{{&lake}}";
    open(
        TestProject.offline(folder)
            .spec(
                "LAYER r; EXTERNAL `../x`.`"
                    + text
                    + "` (`"
                    + text
                    + "` INT);"
                    + "VIEW r.v COMMENT '"
                    + text
                    + "' AS SELECT * FROM `../x`.`"
                    + text
                    + "` -- "
                    + text),
        "entities/r.v.html");
    find(".follow").click();
    assertThat(texts("#trail a")).containsExactly("../x." + text + "." + text);
    assertThat(texts(".lead")).containsExactly(text);
    find("#search").sendKeys("onerror");
    assertThat(texts("#results a")).contains("r.v" + text);
    assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);
  }

  @Test
  void inALakeOfAThousandEntitiesAFollowedColumnIsOnOneScreen() throws IOException {
    open(
        TestProject.offline(folder)
            .spec(
                "LAYER a; LAYER b;"
                    + IntStream.range(0, 500)
                        .mapToObj(
                            at ->
                                "ENTITY a.t"
                                    + at
                                    + " (x INT); VIEW b.v"
                                    + at
                                    + " AS SELECT x FROM a.t"
                                    + at
                                    + " UNION SELECT x FROM a.t"
                                    + (at * 7 % 499)
                                    + ";")
                        .collect(joining())),
        "lineage.html");
    browser.get(browser.getCurrentUrl() + "#object=b.v123&column=x");
    assertThat(browser.findElements(By.cssSelector(".box.on")))
        .hasSize(3)
        .allSatisfy(box -> assertThat(box.getRect().y).isBetween(100, 500));
  }

  @Test
  void itOverwritesNoPageOfTheUsersAndRemovesItsOwnStaleOnes() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .spec("LAYER r; ENTITY r.a (x INT)")
            .write("site/index.html", "mine");
    project.run("docs").failed(1, "index.html is not Lakespec's");
    project.delete("site/index.html");
    project.write("site/entities/mine.html", "mine").run("docs").ok();
    project.spec("LAYER r; ENTITY r.b (x INT)").run("docs").ok();
    assertThat(project.folder.resolve("site/entities").toFile().list())
        .containsExactlyInAnyOrder("mine.html", "r.b.html");
  }
}
