package dataframe_test

import (
	"context"
	"fmt"
	"log"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/dataframe"
)

func Example() {
	// A program would use tandem.Main, which does this and handles Ctrl-C.
	ctx := context.Background()
	app, err := tandem.Connect(ctx, configs.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()

	session := dataframe.NewSession(app, dataframe.Cached)
	wheat := session.Table("testdata/farms.csv").Where("crop = 'wheat'").Cache()
	dry := wheat.Where("rain_mm < ?", 700).GroupBy("district").Agg("sum(tonnes) / sum(hectares) AS yield").OrderBy("district")

	type districtYield struct {
		District string
		Yield    float64
	}
	rows, err := dataframe.Collect[districtYield](ctx, dry)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows)

	years, err := wheat.Select("year").Distinct().Count(ctx) // This reads no file.
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(years, "years")
	// Output:
	// [{Agra 3.2} {Karnal 4.5}]
	// 2 years
}
