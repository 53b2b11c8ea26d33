package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tandem"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/mapreduce"
)

const (
	threeRows = "Sehore,2019,wheat,640,5200,2000,0\nDewas,2019,soybean,710,1800,1500,1\nSehore,2020,soybean,980,2600,2000,0\n"
	// threeRowsSplit cuts the second row in two.
	threeRowsSplit    = 56
	threeRowsReducers = 2
)

type tonnage struct {
	Key    string `json:"key"`
	Tonnes int64  `json:"tonnes"`
}

func (t tonnage) String() string { return fmt.Sprintf("(%s, %d)", t.Key, t.Tonnes) }

// A mapCall and a reduceCall are written by the functions themselves, as they are called.
type (
	mapCall struct {
		Task    int       `json:"task"`
		Row     string    `json:"row"`
		Emitted []tonnage `json:"emitted"`
	}
	reduceCall struct {
		Task   int     `json:"task"`
		Key    string  `json:"key"`
		Values []int64 `json:"values"`
	}
)

var (
	mapCalls    = mapreduce.Named(formats.RecordsOut[mapCall]("map-calls"))
	reduceCalls = mapreduce.Named(formats.RecordsOut[reduceCall]("reduce-calls"))
)

type paths struct{ Input, Output string }

var totalTonnes = mapreduce.Define("lab-total-tonnes", func(p paths) mapreduce.Job[tonnage] {
	pairs := mapreduce.Map(farmRows(p.Input), func(t *mapreduce.Task, r farmRow, emit func(string, int64)) error {
		call := mapCall{t.Index(), fmt.Sprint(r.District, " ", r.Year, " ", r.Crop), []tonnage{{r.District, r.Tonnes}, {r.Crop, r.Tonnes}}}
		for _, pair := range call.Emitted {
			emit(pair.Key, pair.Tonnes)
		}
		mapCalls.Write(t, call)
		return nil
	})
	return mapreduce.Reduce(pairs.Reducers(threeRowsReducers), func(t *mapreduce.Task, key string, values iter.Seq[int64], emit func(tonnage)) error {
		call, total := reduceCall{t.Index(), key, slices.Collect(values)}, tonnage{Key: key}
		for _, tonnes := range call.Values {
			total.Tonnes += tonnes
		}
		emit(total)
		reduceCalls.Write(t, call)
		return nil
	}, formats.TextOut[tonnage](p.Output)).With(mapCalls, reduceCalls)
})

type oneJobFindings struct {
	Input   []string     `json:"input"`
	Splits  []byteRange  `json:"splits"`
	Maps    []mapCall    `json:"map_calls"`
	Regions []region     `json:"regions"`
	Reduces []reduceCall `json:"reduce_calls"`
	Output  []outputFile `json:"output"`
	Cost    cost         `json:"cost"`
}

type byteRange struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}

func (b byteRange) String() string {
	if b.Length == 0 {
		return "none"
	}
	return fmt.Sprint(b.Offset, "–", b.Offset+b.Length-1)
}

// A region is what one map task's file holds for one reducer.
type region struct {
	Map     int `json:"map"`
	Reducer int `json:"reducer"`
	byteRange
	Pairs []tonnage `json:"pairs"`
}

type outputFile struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines"`
}

func oneJob(ctx context.Context, s *session) (findings, error) {
	f := &oneJobFindings{Input: lines(threeRows)}
	p := paths{s.path("three.csv"), s.path("totals")}
	if err := os.WriteFile(p.Input, []byte(threeRows), 0o600); err != nil {
		return nil, err
	}
	s.config.Job.SplitSize = threeRowsSplit
	return f, s.withApp(ctx, func(app *tandem.App) (err error) {
		// A job's map output is deleted as soon as it ends, but after its observers are called.
		var inspected error
		watched := driver.Observe(ctx, func(job *driver.Result) { inspected = f.inspectMapOutput(ctx, s.dir, job) })
		f.Cost, err = measure(watched, func(ctx context.Context) error {
			_, err := totalTonnes.Run(ctx, app, p)
			return err
		})
		if err != nil {
			return err
		}
		if f.Maps, err = mapCalls.In(p.Output).Read(ctx, app); err != nil {
			return err
		}
		f.Reduces, err = reduceCalls.In(p.Output).Read(ctx, app)
		return errors.Join(inspected, err, f.findSplits(app.FS(), p.Input), f.readOutput(p.Output))
	})
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func (f *oneJobFindings) findSplits(files *hdfsio.FS, input string) error {
	file, err := files.Stat(input)
	if err != nil {
		return err
	}
	splits, err := files.Splits([]hdfsio.File{file}, hdfsio.SplitOptions{Size: threeRowsSplit})
	for _, split := range splits {
		f.Splits = append(f.Splits, byteRange{split.Spans[0].Start, split.Spans[0].Length})
	}
	return err
}

// inspectMapOutput finds the map tasks' files, which bear their attempts' names, under dir.
func (f *oneJobFindings) inspectMapOutput(ctx context.Context, dir string, job *driver.Result) error {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() { // Other files come and go during the walk.
			files[entry.Name()] = path
		}
		return nil
	})
	for _, winner := range job.Winners {
		if winner.Attempt.Stage != job.Job.Stages[0].ID {
			continue
		}
		reader := task.New(ctx, &task.Host{Slots: 1}, nil, wire.Launch{})
		regions, err := shuffle.Inspect[string, int64](reader, files[winner.Attempt.String()], threeRowsReducers)
		if err != nil {
			return err
		}
		for reducer, found := range regions {
			r := region{winner.Attempt.Task, reducer, byteRange{found.Offset, found.Length}, []tonnage{}}
			for i, key := range found.Keys {
				r.Pairs = append(r.Pairs, tonnage{key, found.Values[i]})
			}
			f.Regions = append(f.Regions, r)
		}
	}
	return nil
}

func (f *oneJobFindings) readOutput(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		f.Output = append(f.Output, outputFile{entry.Name(), lines(string(content))})
	}
	return err
}
