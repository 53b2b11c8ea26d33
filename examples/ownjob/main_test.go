package main

import (
	"encoding/json"
	"math"
	"testing"

	"example.com/tandem/compare"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

func TestNorrisReachesNISTsCertifiedValues(t *testing.T) {
	report, err := fitLine.Compare(t.Context(), tandemtest.App(t), testenv.Data(t, "norris.csv"), compare.Options{Arms: []string{"all"}, Rounds: 5})
	if err != nil {
		t.Fatal(err)
	}
	for _, arm := range report.Arms {
		var got line
		err := json.Unmarshal(arm.Answer, &got)
		if err != nil || math.Abs(got.Intercept - -0.262323073774029) > 1e-13 || math.Abs(got.Slope-1.00211681802045) > 1e-14 {
			t.Errorf("%s: %s, %v", arm.Name, arm.Answer, err)
		}
	}
}
