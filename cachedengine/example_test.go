package cachedengine_test

import (
	"context"
	"fmt"
	"log"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
)

var squares = cachedengine.Define("squares", func(numbers []int) cachedengine.Data[int] {
	return cachedengine.Map(cachedengine.FromSlice(numbers, 2), func(n int) int { return n * n })
})

type above struct {
	Numbers cachedengine.Dataset[int]
	Least   int
}

var sumAbove = cachedengine.DefineAction("sum-above", func(a above) cachedengine.Action[int] {
	return cachedengine.Sum(cachedengine.Filter(a.Numbers, func(n int) bool { return n >= a.Least }))
})

func Example() {
	// A program would use tandem.Main, which does this and handles Ctrl-C.
	ctx := context.Background()
	app, err := tandem.Connect(ctx, configs.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()

	numbers := squares.New(app, []int{1, 2, 3, 4, 5}).Cache()
	for _, least := range []int{0, 10} {
		sum, report, err := sumAbove.Run(ctx, app, above{numbers, least})
		if err != nil {
			log.Fatal(err)
		}
		usage := report.Datasets[0]
		fmt.Printf("%d from %d computed and %d resident partitions\n", sum, usage.Computed, usage.Resident)
	}
	// Output:
	// 55 from 2 computed and 0 resident partitions
	// 41 from 0 computed and 2 resident partitions
}

func ExampleDataset_All() {
	ctx := context.Background()
	app, err := tandem.Connect(ctx, configs.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()

	for square, err := range squares.New(app, []int{1, 2, 3}).All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(square)
	}
	// Output:
	// 1
	// 4
	// 9
}
