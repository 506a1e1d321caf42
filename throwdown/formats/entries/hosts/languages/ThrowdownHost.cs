// The host of C# entries, compiled together with each.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

// Visual Studio's templates begin by using these, whether or not the file needs them.
namespace System.Data { class Unused { } }
namespace System.Drawing { class Unused { } }
namespace System.Web { class Unused { } }
namespace System.Windows.Forms { class Unused { } }
namespace System.Xml.Linq { class Unused { } }

public static class ThrowdownHost
{
    const int FromReferee = 3, ToReferee = 4;
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static System.Random seeds;
    static object bot;

    [DllImport("libc")] static extern IntPtr read(int descriptor, byte[] buffer, IntPtr count);
    [DllImport("libc")] static extern IntPtr write(int descriptor, byte[] buffer, IntPtr count);

    public static int NextSeed() { return seeds.Next(); }

    static string ReadLine()
    {
        var line = new StringBuilder();
        var one = new byte[1];
        while (read(FromReferee, one, (IntPtr)1) == (IntPtr)1)
        {
            if (one[0] == '\n') return line.ToString();
            line.Append((char)one[0]);
        }
        return null;
    }

    static void Say(string line)
    {
        var bytes = Encoding.UTF8.GetBytes(line.Replace('\n', '\r') + "\n");
        write(ToReferee, bytes, (IntPtr)bytes.Length);
    }

    static string Detail(Type type, string key, string name)
    {
        var method = type.GetMethod(name, Any, null, Type.EmptyTypes, null);
        return method == null ? "" : key + "=" + method.Invoke(bot, null) + "\t";
    }

    static void Play()
    {
        seeds = new System.Random((int)(long.Parse(ReadLine().Split('\t')[0]) % int.MaxValue));
        var getMove = Assembly.GetExecutingAssembly().GetTypes()
            .SelectMany(each => each.GetMethods(Any))
            .Where(method => method.Name == "GetMove" && !method.IsAbstract)
            .Where(method => method.GetParameters().All(parameter => parameter.ParameterType == typeof(string)))
            .OrderByDescending(method => method.IsPublic)
            .ThenByDescending(method => method.GetParameters().Length)
            .FirstOrDefault();
        if (getMove == null) throw new MissingMethodException("it has no GetMove that takes strings");
        var type = getMove.ReflectedType;
        bot = getMove.IsStatic ? null : Activator.CreateInstance(type, true);
        string theirs = "", mine = "";
        Say("ready");
        for (string line; (line = ReadLine()) != null;)
        {
            if (line == "who")
            {
                Say(Detail(type, "name", "GetBotName") + Detail(type, "author", "GetPlayerDetails")
                    + Detail(type, "date", "GetBotDate") + Detail(type, "version", "GetBotVersion"));
                continue;
            }
            if (line != "go") { mine += line[0]; theirs += line[1]; }
            var histories = new object[] { theirs, mine }.Take(getMove.GetParameters().Length).ToArray();
            var move = Convert.ToString(getMove.Invoke(bot, histories));
            Say(move == "R" || move == "P" || move == "S" ? move : "?'" + move + "'");
        }
    }

    public static void Main()
    {
        try { Play(); }
        catch (Exception wrapped)
        {
            var error = wrapped.GetBaseException();
            // What follows each frame's method is an address, which differs from build to build.
            var frames = (error.StackTrace ?? "").Split('\n').Take(10).Select(frame => frame.Split(new[] { " [0x", " <0x" }, 0)[0]);
            Say("!" + error.GetType().Name + ": " + error.Message + "\n" + string.Join("\n", frames));
        }
    }
}
