package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
    assertThat(texts("#results a")).containsExactly("silver.members");
    find("#search").sendKeys(Keys.ENTER);

    browser.findElement(By.xpath("//button[text()='born']")).click();
    assertThat(texts(".box.on .followed"))
        .containsExactlyInAnyOrder("born", "born", "born", "decade");
    assertThat(texts("#trail a"))
        .containsExactly("bronze.members.born", "landing.members.born", "gold.generations.decade");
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
