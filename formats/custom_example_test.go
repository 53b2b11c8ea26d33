package formats_test

import (
	"context"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
)

func ExampleCustom() {
	type plot struct {
		District string  `xml:"district,attr"`
		Hectares float64 `xml:"hectares"`
	}
	plots := formats.Custom(func(file formats.File, emit func(plot)) error {
		decoder := xml.NewDecoder(file)
		for {
			var p plot
			if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			emit(p)
		}
	}, "testdata/plots.xml")

	fs := hdfsio.New(hdfsio.Options{})
	defer fs.Close()
	for p, err := range plots.All(context.Background(), fs) {
		if err != nil {
			_, message, _ := strings.Cut(err.Error(), "testdata/")
			fmt.Println(message)
			break
		}
		fmt.Println(p.District, p.Hectares)
	}
	// Output:
	// Vidisha 2.5
	// Sehore 4
	// plots.xml, record 3: strconv.ParseFloat: parsing "many": invalid syntax
}

// A reading is stored in 12 bytes, with nothing between one and the next.
type reading struct {
	Gauge  int32
	RainMM float64
}

func readings(paths ...string) formats.Input[reading] {
	const size = 12
	return formats.Splittable(func(file formats.File, emit func(reading)) error {
		start, end := file.Range()
		first := (start + size - 1) / size * size
		if _, err := io.CopyN(io.Discard, file, min(first, end)-start); err != nil {
			return err
		}
		for at := first; at < end; at += size {
			var r reading
			if err := binary.Read(file, binary.BigEndian, &r); err != nil {
				return err
			}
			emit(r)
		}
		return nil
	}, paths...)
}

func readingsOut(dir string) formats.Output[reading] {
	return formats.CustomOut(dir, ".rain", func(w io.Writer) (write func(reading) error, finish func() error) {
		return func(r reading) error { return binary.Write(w, binary.BigEndian, r) }, nil
	})
}

func ExampleSplittable() {
	fs := hdfsio.New(hdfsio.Options{})
	defer fs.Close()
	for r, err := range readings("testdata/gauges.rain").All(context.Background(), fs) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(r.Gauge, r.RainMM)
	}
	// Output:
	// 7 12.5
	// 9 0.25
}
