package io.sluice.internal.admin.command;

import io.sluice.internal.policy.Option;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses one {@code SLUICE} statement into a {@link Command}, by recursive descent. */
final class CommandParser {
  private static final String TARGET = "target_job_concurrency";
  private static final String MAX_CONCURRENT = "max_concurrent";

  private final SqlFacts sql;
  private final CommandTokenizer in;

  CommandParser(SqlFacts sql) {
    this.sql = sql;
    in = new CommandTokenizer(sql.sql(), sql.commandStart());
  }

  Command command() throws CommandException {
    in.expect("SLUICE");
    if (in.accept("SHOW")) {
      return show();
    } else if (in.accept("SELECT")) {
      in.expect("*", "FROM", "INFORMATION_SCHEMA.EFFECTIVE_PROJECT_OPTIONS");
      return projectOptions(null);
    } else if (in.accept("EXPLAIN")) {
      // Comments before SLUICE apply to the explained statement, as if it ran by itself.
      String text = sql.sql().substring(0, sql.commandStart()) + in.rest("a statement");
      return new Command(Explain.LAYOUT, Command.ANY_PARAMETERS, run -> Explain.run(run, text));
    } else if (in.accept("CANCEL")) {
      Argument id = in.value("a statement's id");
      return reply(run -> run.changes().cancel(id.number(run)));
    } else if (in.accept("ALTER")) {
      return alter();
    } else if (in.accept("CREATE")) {
      return createReservation(named("RESERVATION"));
    } else if (in.accept("DROP")) {
      Argument name = named("RESERVATION");
      return reply(run -> run.changes().dropReservation(name.text(run)));
    } else if (in.accept("PAUSE")) {
      Argument name = named("QUEUE");
      return reply(run -> run.changes().pause(name.text(run)));
    } else if (in.accept("RESUME")) {
      Argument name = named("QUEUE");
      return reply(run -> run.changes().resume(name.text(run)));
    }
    in.expect("RESET", "ALL");
    return reply(run -> run.changes().reset());
  }

  private Command show() throws CommandException {
    if (in.accept("QUEUES")) {
      return new Command(ShowCommands.QUEUES, in.end(), ShowCommands::queues);
    } else if (in.accept("QUERIES")) {
      return new Command(ShowCommands.QUERIES, in.end(), ShowCommands::queries);
    } else if (in.accept("POLICY")) {
      return new Command(ShowCommands.POLICY, in.end(), ShowCommands::policy);
    } else if (in.accept("DRY_RUN")) {
      return new Command(ShowCommands.DRY_RUN, in.end(), ShowCommands::dryRun);
    }
    in.expect("EFFECTIVE_PROJECT_OPTIONS");
    return projectOptions(in.accept("FOR") ? in.value("a project's name") : null);
  }

  private Command projectOptions(@Nullable Argument project) throws CommandException {
    return new Command(
        ShowCommands.OPTIONS,
        in.end(),
        run -> ShowCommands.options(run, project == null ? null : project.text(run)));
  }

  private Command alter() throws CommandException {
    if (in.accept("ORGANIZATION")) {
      return setOptions(null);
    } else if (in.accept("PROJECT")) {
      return setOptions(in.value("a project's name"));
    } else if (in.accept("RESERVATION")) {
      Argument name = in.value("a reservation's name");
      in.accept("SET");
      Argument target = option(TARGET);
      return reply(run -> run.changes().alterReservation(name.text(run), target.numberOrNull(run)));
    }
    Argument name = named("QUEUE");
    in.accept("SET");
    Argument limit = option(MAX_CONCURRENT);
    return reply(run -> run.changes().alterQueue(name.text(run), limit.numberOrNull(run)));
  }

  private Command createReservation(Argument name) throws CommandException {
    Argument target =
        in.accept("SET")
            ? option(TARGET)
            : in.accept("OPTIONS") ? list(List.of(TARGET)).get(TARGET) : null;
    return reply(
        run ->
            run.changes()
                .createReservation(
                    name.text(run), target == null ? null : target.numberOrNull(run)));
  }

  /** Parses options for a project, or for the organization if the project is null. */
  private Command setOptions(@Nullable Argument project) throws CommandException {
    in.accept("SET");
    in.expect("OPTIONS");
    Map<String, Argument> options =
        list(Arrays.stream(Option.values()).map(Option::sqlName).toList());
    return reply(
        run -> {
          Map<Option, @Nullable String> values = new EnumMap<>(Option.class);
          for (Option option : Option.values()) {
            Argument value = options.get(option.sqlName());
            if (value != null) {
              values.put(option, value.textOrNull(run));
            }
          }
          return run.changes().setOptions(project == null ? null : project.text(run), values);
        });
  }

  private Argument named(String kind) throws CommandException {
    in.expect(kind);
    return in.value("a " + kind.toLowerCase(Locale.ROOT) + "'s name");
  }

  private Argument option(String only) throws CommandException {
    in.expect("OPTIONS");
    return list(List.of(only)).values().iterator().next();
  }

  private Map<String, Argument> list(List<String> known) throws CommandException {
    Map<String, Argument> options = new LinkedHashMap<>();
    in.expect("(");
    do {
      int position = in.position();
      // BigQuery puts a region before the name, which means nothing here.
      String name =
          in.name("an option's name").toLowerCase(Locale.ROOT).replaceFirst("^region-[^.]*\\.", "");
      if (!known.contains(name)) {
        String problem = "expected " + String.join(" or ", known) + ". ";
        throw in.errorAt(position, (problem + Spelling.didYouMean(name, known, "")).strip());
      } else if (options.containsKey(name)) {
        throw in.errorAt(position, "expected another option, as " + name + " is set already.");
      }
      in.expect("=");
      options.put(name, in.value("the value of " + name));
    } while (in.accept(","));
    in.expect(")");
    return options;
  }

  private Command reply(Command.Action action) throws CommandException {
    return new Command(ChangeCommands.REPLY, in.end(), action);
  }
}
