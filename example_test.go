package tandem_test

import (
	"context"
	"fmt"
	"log"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
)

// A definition is at package level, so that an executor has it too.
var addUp = cachedengine.DefineAction("add-up", func(numbers []int) cachedengine.Action[int] {
	return cachedengine.Sum(cachedengine.FromSlice(numbers, 2))
})

func ExampleMain() {
	tandem.Main(func(ctx context.Context, app *tandem.App) error {
		total, _, err := addUp.Run(ctx, app, []int{1, 2, 3})
		fmt.Println(total)
		return err
	})
}

// The cluster's pages tell the jobs of a loop apart by their labels.
func ExampleWithRound() {
	tandem.Main(func(ctx context.Context, app *tandem.App) (err error) {
		total := 0
		for round := 1; round <= 30; round++ {
			ctx := tandem.WithRound(tandem.WithLabel(ctx, "wheat"), round, 30)
			total, _, err = addUp.Run(ctx, app, []int{total, round}) // "add-up, wheat, round 7"
			if err != nil {
				return err
			}
		}
		fmt.Println(total)
		return nil
	})
}

// A program that has its own flags and signals calls Init, and connects when it likes.
func ExampleConnect() {
	tandem.Init()
	ctx, config := context.Background(), configs.Default()
	config.TaskTracker.Slots = 1
	app, err := tandem.Connect(ctx, config)
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()

	total, _, err := addUp.Run(ctx, app, []int{1, 2, 3, 4})
	fmt.Println(total, err)
	// Output: 10 <nil>
}
