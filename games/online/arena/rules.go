package arena

// Capacity is the most players in one room.
const Capacity = 16

// Stats is what a character keeps from one visit to the next.
type Stats struct {
	CurLife, MaxLife int32
	CurTool          int32 // a Tool
	CurMission       int32 // how many missions are done
	Cash             int32
	GameGrade        int32 // the level, from 1
}

// StartingStats returns those of a new character.
func StartingStats() Stats { return Stats{CurLife: firstLife, MaxLife: firstLife, GameGrade: 1} }

const (
	firstLife        = 100
	lifePerGrade     = 10
	topGrade         = 20
	missionsPerGrade = 2
	mostMissions     = 1_000_000
	mostCash         = 1_000_000_000
	mostLife         = 1_000_000
	coinCash         = 5
	coinLife         = 10
	defeatCash       = 20
)

// mended returns stats that can be played with, whatever a database held.
func (s Stats) mended() Stats {
	s.GameGrade, s.MaxLife = min(max(s.GameGrade, 1), topGrade), min(max(s.MaxLife, 1), mostLife)
	s.CurMission, s.Cash = min(max(s.CurMission, 0), mostMissions), min(max(s.Cash, 0), mostCash)
	if s.CurLife <= 0 || s.CurLife > s.MaxLife {
		s.CurLife = s.MaxLife
	}
	if s.CurTool < 0 || s.CurTool > int32(bestTool(s.GameGrade)) {
		s.CurTool = int32(Sword)
	}
	return s
}

func (s *Stats) earn(cash int32) { s.Cash = min(s.Cash+cash, mostCash) }

// Tool is what a hero attacks with.
type Tool uint8

// The tools.
const (
	Sword  Tool = iota // cuts all who are close in front
	Wand               // burns the first in a long line
	Hammer             // throws back all around
)

// Tools is how many tools there are.
const Tools = 3

// Grade returns the least grade that may take the tool.
func (t Tool) Grade() int32 {
	if t == Hammer {
		return 2
	}
	return 1
}

// bestTool returns the last of the tools that a grade allows.
func bestTool(grade int32) Tool {
	if grade >= Hammer.Grade() {
		return Hammer
	}
	return Wand
}

// String returns "sword", "wand" or "hammer".
func (t Tool) String() string { return t.Attack().name }

// Attack is what a tool does.
type Attack struct {
	Reach  float32 // metres between two heroes' middles
	Damage int32
	// Period is the ticks from one swing to the next, and Windup those from its
	// start to the blow.
	Period, Windup uint8

	name  string
	throw float32 // metres a second
}

// Attack returns what the tool does. An unknown one is a sword.
func (t Tool) Attack() Attack {
	switch t {
	case Wand:
		return Attack{Reach: 14, Damage: 12, Period: 42, Windup: 8, name: "wand"}
	case Hammer:
		return Attack{Reach: 3, Damage: 30, Period: 66, Windup: 20, name: "hammer", throw: 7}
	}
	return Attack{Reach: 2.2, Damage: 18, Period: 27, Windup: 8, name: "sword"}
}

// Goal is what a mission counts.
type Goal string

// The goals.
const (
	Coins   Goal = "coins"
	Hits    Goal = "hits"
	Defeats Goal = "defeats"
)

// Mission pays a Reward in cash for a Count of its Goal, reached in one visit.
type Mission struct {
	Goal          Goal
	Count, Reward int32
}

// MissionOf returns the mission of a character whose CurMission is n. Four
// missions make a round, and each of the first ten rounds asks more than the last.
func MissionOf(n int32) Mission {
	n = max(n, 0)
	round := min(n/4, 9) + 1
	m := [...]Mission{{Coins, 3, 20}, {Hits, 4, 30}, {Coins, 8, 40}, {Defeats, 1, 60}}[n%4]
	return Mission{m.Goal, m.Count * round, m.Reward * round}
}
