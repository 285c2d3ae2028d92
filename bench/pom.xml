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

  <artifactId>lakespec-bench</artifactId>
  <description>Times whole commands. bench/run runs it; the tests use only its Kafka broker.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-lsp</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
