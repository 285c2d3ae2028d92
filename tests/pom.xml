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

  <artifactId>lakespec-tests</artifactId>
  <description>The tests that cross modules: on Spark, of the manual, of the package, of servers and of earlier releases.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-bench</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-runner</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakespec</groupId>
      <artifactId>lakespec-cli</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-pipelines_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-standalone_2.13</artifactId>
      <version>3.3.2</version>
      <scope>test</scope>
      <exclusions>
        <!-- These would displace the newer ones that Spark and Delta need. -->
        <exclusion>
          <groupId>io.delta</groupId>
          <artifactId>delta-storage</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.scala-lang</groupId>
          <artifactId>scala-library</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Small Spark jobs keep one core busy. Each JVM's tests share one session. -->
          <forkCount>2</forkCount>
          <!-- In this order no long test is left to run alone at the end. -->
          <runOrder>reversealphabetical</runOrder>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- With the slow tests, each JVM lives long enough to gain from optimising its hottest methods. -->
      <id>all</id>
      <activation>
        <property>
          <name>env.CI</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <argLine>${test.jvm} -XX:TieredStopAtLevel=4 -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=10000 -XX:Tier4CompileThreshold=100000 -XX:Tier4BackEdgeThreshold=200000 -XX:-C1ProfileCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileBranches -XX:-C1ProfileCheckcasts</argLine>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Writes samples/tpch/data. -->
      <id>tpch-data</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>dev.lakespec.tests.TpchData</mainClass>
                  <arguments>
                    <argument>${project.basedir}/../samples/tpch/data</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
