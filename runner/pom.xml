<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lakespec</groupId>
    <artifactId>lakespec</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lakespec-runner</artifactId>
  <description>One jar that executes a compiled environment, as a JAR task or under spark-submit.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/lakespec-runner.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- Spark, Delta and what they bring are the platform's. -->
              <artifactSet>
                <includes>
                  <include>dev.lakespec:lakespec-program</include>
                  <include>dev.lakespec:lakespec-runtime</include>
                  <include>de.siegmar:fastcsv</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <!-- This package needs the compiler, and a job never uses it. -->
                    <exclude>dev/lakespec/runtime/*.class</exclude>
                    <exclude>dev/lakespec/runtime/internal/engine/spark/sandbox/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.lakespec.runner.Main</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
