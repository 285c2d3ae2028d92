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

  <artifactId>lakespec-compiler</artifactId>
  <description>Checks a spec, and writes every statement that changes a lake.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-grammar</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-stdlib</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-program</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-catalyst_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <!-- Only its parser of cron expressions is used. -->
      <groupId>org.quartz-scheduler</groupId>
      <artifactId>quartz</artifactId>
      <version>2.5.2</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
  </dependencies>
</project>
