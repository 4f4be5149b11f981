// A module.
export const verse: string = `un été
deux \
trois`;
