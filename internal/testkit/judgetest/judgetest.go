// Package judgetest runs Python programs that use pyarrow, DuckDB and Spark, whose
// answers tests hold tandem to.
package judgetest

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	"example.com/tandem/internal/testkit/testenv"
)

// Python runs a script, and returns its standard output. Its working folder is a new
// one, since Spark leaves files there, so give it absolute paths.
func Python(tb testing.TB, script string, args ...string) []byte {
	tb.Helper()
	python := os.Getenv("JUDGES_PYTHON")
	if python == "" {
		testenv.Missing(tb, "JUDGES_PYTHON doesn't name a Python that has pyarrow, duckdb and pyspark")
	}
	command := exec.CommandContext(tb.Context(), python, append([]string{script}, args...)...)
	command.Dir = tb.TempDir()
	command.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "PYSPARK_PYTHON="+python, "AWS_EC2_METADATA_DISABLED=true", "PYTHONDONTWRITEBYTECODE=1")
	if _, timed := tb.(*testing.B); !timed {
		// A test's Spark ends before the JVM's slower compiler would pay for itself.
		command.Env = append(command.Env, "SPARK_SUBMIT_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s%s", script, err, out, stderr.Bytes())
	}
	return out
}
