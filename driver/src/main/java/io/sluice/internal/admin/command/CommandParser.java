package io.sluice.internal.admin.command;

import io.sluice.internal.policy.Option;
import io.sluice.internal.policy.Spelling;
import io.sluice.internal.sql.SqlFacts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The grammar of the {@code SLUICE} statements. */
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
      // The comments before SLUICE speak for the statement, as they would without it.
      String text = sql.sql().substring(0, sql.commandStart()) + in.rest("a statement");
      return new Command(Explain.LAYOUT, Command.ANY_PARAMETERS, run -> Explain.run(run, text));
    } else if (in.accept("CANCEL")) {
      Argument id = in.value("a statement's id");
      return reply(run -> ChangeCommands.cancel(run, id.number(run)));
    } else if (in.accept("ALTER")) {
      return alter();
    } else if (in.accept("CREATE")) {
      Argument name = named("RESERVATION");
      if (in.accept("SET")) {
        return createReservation(name, option(TARGET));
      }
      return createReservation(
          name, in.accept("OPTIONS") ? list(List.of(TARGET)).get(TARGET) : null);
    } else if (in.accept("DROP")) {
      Argument name = named("RESERVATION");
      return reply(run -> ChangeCommands.dropReservation(run, name.text(run)));
    } else if (in.accept("PAUSE")) {
      Argument name = named("QUEUE");
      return reply(run -> ChangeCommands.pause(run, name.text(run)));
    } else if (in.accept("RESUME")) {
      Argument name = named("QUEUE");
      return reply(run -> ChangeCommands.resume(run, name.text(run)));
    }
    in.expect("RESET", "ALL");
    return reply(ChangeCommands::reset);
  }

  private Command show() throws CommandException {
    if (in.accept("QUEUES")) {
      return new Command(ShowCommands.QUEUES, in.end(), ShowCommands::queues);
    } else if (in.accept("QUERIES")) {
      return new Command(ShowCommands.QUERIES, in.end(), ShowCommands::queries);
    } else if (in.accept("POLICY")) {
      return new Command(ShowCommands.POLICY, in.end(), ShowCommands::policy);
    } else if (in.accept("DRY_RUN")) {
      return new Command(DryRunView.LAYOUT, in.end(), DryRunView::show);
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
      return reply(
          run -> ChangeCommands.alterReservation(run, name.text(run), target.numberOrNull(run)));
    }
    Argument name = named("QUEUE");
    in.accept("SET");
    Argument limit = option(MAX_CONCURRENT);
    return reply(run -> ChangeCommands.alterQueue(run, name.text(run), limit.numberOrNull(run)));
  }

  private Command createReservation(Argument name, @Nullable Argument target)
      throws CommandException {
    return reply(
        run ->
            ChangeCommands.createReservation(
                run, name.text(run), target == null ? null : target.numberOrNull(run)));
  }

  /** Of a project, or with none of the organization. */
  private Command setOptions(@Nullable Argument project) throws CommandException {
    in.accept("SET");
    in.expect("OPTIONS");
    Map<String, Argument> options =
        list(Arrays.stream(Option.values()).map(Option::sqlName).toList());
    return reply(
        run -> {
          List<ChangeCommands.Setting> settings = new ArrayList<>();
          for (Option option : Option.values()) {
            Argument value = options.get(option.sqlName());
            if (value != null) {
              settings.add(new ChangeCommands.Setting(option, value.textOrNull(run)));
            }
          }
          return ChangeCommands.setOptions(
              run, project == null ? null : project.text(run), settings);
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
