<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <!-- The commands that open no lake. They need Catalyst, and nothing that runs a query or reads data. -->
  <id>offline</id>
  <baseDirectory>lakespec-offline-${project.version}</baseDirectory>

  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>

  <files>
    <file>
      <source>${project.build.directory}/hadoop-for-catalyst.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <fileMode>0644</fileMode>
      <excludes>
        <exclude>org.rocksdb:*</exclude>
        <exclude>org.apache.httpcomponents:*</exclude>
        <exclude>org.apache.commons:commons-compress</exclude>
        <exclude>org.apache.avro:avro-*</exclude>
        <exclude>joda-time:*</exclude>
        <exclude>io.netty:netty-handler*</exclude>
        <exclude>org.apache.hadoop:*</exclude>
        <exclude>io.delta:*</exclude>
        <exclude>io.unitycatalog:*</exclude>
        <exclude>org.apache.hive:*</exclude>
        <exclude>org.apache.hive.shims:*</exclude>
        <exclude>org.apache.derby:*</exclude>
        <exclude>org.datanucleus:*</exclude>
        <exclude>org.apache.thrift:*</exclude>
        <exclude>org.apache.kafka:*</exclude>
        <exclude>org.apache.parquet:*</exclude>
        <exclude>org.apache.orc:*</exclude>
        <exclude>org.apache.arrow:*</exclude>
        <exclude>org.apache.curator:*</exclude>
        <exclude>org.apache.zookeeper:*</exclude>
        <exclude>org.glassfish.jersey.*:*</exclude>
        <exclude>org.glassfish.hk2:*</exclude>
        <exclude>org.javassist:*</exclude>
        <exclude>org.fusesource.leveldbjni:*</exclude>
        <exclude>org.xerial.snappy:*</exclude>
        <exclude>com.github.luben:*</exclude>
        <exclude>com.google.crypto.tink:*</exclude>
        <exclude>io.jsonwebtoken:*</exclude>
        <exclude>io.netty:netty-codec*</exclude>
        <exclude>io.netty:netty-tcnative*</exclude>
        <exclude>io.netty:netty-transport-*</exclude>
        <exclude>org.apache.spark:spark-sql_2.13</exclude>
        <exclude>org.apache.spark:spark-hive_2.13</exclude>
        <exclude>org.apache.spark:spark-pipelines_2.13</exclude>
        <exclude>org.apache.spark:spark-avro_2.13</exclude>
        <exclude>org.apache.spark:spark-*kafka*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
