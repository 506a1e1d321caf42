// About.com's format, in C#. This bot plays what would have lost to the opponent's last move.
using System;

public class CSharpStarter
{
    public static char GetMove(String Moves)
    {
        if (Moves.Length == 0) return 'S';
        return "SRP"["RPS".IndexOf(Moves[Moves.Length - 1])];
    }
}
