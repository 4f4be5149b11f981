package store

import (
	"context"
	"database/sql"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/carina-engine/carina/games/online/messages"
)

// Characters returns an account's characters, oldest first, and the one that
// was created or selected last, which is zero if there is none.
func (s *Store) Characters(ctx context.Context, session Session) (all []messages.CharacterInfo, last messages.CharacterInfo, err error) {
	err = s.eachRow(ctx, func(rows *sql.Rows) error {
		c, lastID := messages.CharacterInfo{SuiModel: true}, int64(0)
		err := rows.Scan(&lastID, &c.CharacterID, &c.Nickname, &c.Figure,
			&c.CurLife, &c.MaxLife, &c.CurTool, &c.CurMission, &c.Cash, &c.GameGrade)
		if all = append(all, c); c.CharacterID == lastID {
			last = c
		}
		return err
	}, `SELECT last_character, characters.id, nickname, figure, cur_life, max_life, cur_tool, cur_mission, cash, game_grade
		FROM characters JOIN accounts ON accounts.id = account WHERE account = $1 ORDER BY characters.id`, session.Account)
	return all, last, err
}

// CreateCharacter adds c to the account under a new id, and selects it.
// Nicknames that differ only in case or width count as the same.
func (s *Store) CreateCharacter(ctx context.Context, session Session, c messages.CharacterInfo) error {
	nickname, ok := messages.CleanNickname(c.Nickname)
	if !ok {
		return Refusal{Code: messages.BadNickname}
	}
	if c.Figure != messages.Male && c.Figure != messages.Female {
		return Refusal{Code: messages.BadFigure}
	}
	key := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(nickname)))
	return s.within(ctx, session, func(tx *sql.Tx) error {
		var count, id int64
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM characters WHERE account = $1`, session.Account).Scan(&count); err != nil {
			return err
		}
		if count >= messages.MaxCharacters {
			return Refusal{Code: messages.TooManyCharacters}
		}
		err := tx.QueryRowContext(ctx, `INSERT INTO characters
			(account, nickname, nickname_key, figure, cur_life, max_life, cur_tool, cur_mission, cash, game_grade)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (nickname_key) DO NOTHING RETURNING id`,
			session.Account, nickname, key, c.Figure, c.CurLife, c.MaxLife, c.CurTool, c.CurMission, c.Cash, c.GameGrade).Scan(&id)
		if err != nil {
			return orRefuse(err, messages.NicknameTaken)
		}
		return selectCharacter(ctx, tx, session, id)
	})
}

// SelectCharacter notes which of its characters an account plays.
func (s *Store) SelectCharacter(ctx context.Context, session Session, id int64) error {
	return s.within(ctx, session, func(tx *sql.Tx) error { return selectCharacter(ctx, tx, session, id) })
}

func selectCharacter(ctx context.Context, tx *sql.Tx, session Session, id int64) error {
	return orRefuse(tx.QueryRowContext(ctx, `UPDATE accounts SET last_character = $2
		WHERE id = $1 AND EXISTS (SELECT 1 FROM characters WHERE id = $2 AND account = $1) RETURNING id`,
		session.Account, id).Scan(new(int64)), messages.NoCharacter)
}

// SaveCharacter writes the six numbers that change in play. After an error it
// is safe to call again.
func (s *Store) SaveCharacter(ctx context.Context, session Session, c messages.CharacterInfo) error {
	return s.within(ctx, session, func(tx *sql.Tx) error {
		return orRefuse(tx.QueryRowContext(ctx, `UPDATE characters
			SET cur_life = $3, max_life = $4, cur_tool = $5, cur_mission = $6, cash = $7, game_grade = $8
			WHERE account = $1 AND id = $2 RETURNING id`,
			session.Account, c.CharacterID, c.CurLife, c.MaxLife, c.CurTool, c.CurMission, c.Cash, c.GameGrade).
			Scan(new(int64)), messages.NoCharacter)
	})
}
