<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it sets the version of nothing but Silt. -->
  <groupId>dev.silt</groupId>
  <artifactId>silt-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>One version for all of Silt's libraries.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-columnar</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-kernel-writer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-compaction</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-zorder</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-text</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-avro</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-aws</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-azure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-gcs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-spark-logstore</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-hadoop</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.silt</groupId>
        <artifactId>silt-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- mvn spotless:apply must find it in every module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
