package io.sluice.internal.admin;

import io.sluice.internal.policy.Option;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The grammar of the {@code SLUICE} statements. */
final class Parser {
  private static final String TARGET = "target_job_concurrency";
  private static final String MAX_CONCURRENT = "max_concurrent";

  private final SqlFacts sql;
  private final Tokens in;

  Parser(SqlFacts sql) {
    this.sql = sql;
    in = new Tokens(sql.sql(), sql.commandStart());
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
      Value id = in.value("a statement's id");
      return reply(run -> Changes.cancel(run, id.number(run)));
    } else if (in.accept("ALTER")) {
      return alter();
    } else if (in.accept("CREATE")) {
      Value name = named("RESERVATION");
      if (in.accept("SET")) {
        return createReservation(name, option(TARGET));
      }
      return createReservation(
          name, in.accept("OPTIONS") ? list(List.of(TARGET)).get(TARGET) : null);
    } else if (in.accept("DROP")) {
      Value name = named("RESERVATION");
      return reply(run -> Changes.dropReservation(run, name.text(run)));
    } else if (in.accept("PAUSE")) {
      Value name = named("QUEUE");
      return reply(run -> Changes.pause(run, name.text(run)));
    } else if (in.accept("RESUME")) {
      Value name = named("QUEUE");
      return reply(run -> Changes.resume(run, name.text(run)));
    }
    in.expect("RESET", "ALL");
    return reply(Changes::reset);
  }

  private Command show() throws CommandException {
    if (in.accept("QUEUES")) {
      return new Command(Views.QUEUES, in.end(), Views::queues);
    } else if (in.accept("QUERIES")) {
      return new Command(Views.QUERIES, in.end(), Views::queries);
    } else if (in.accept("POLICY")) {
      return new Command(Views.POLICY, in.end(), Views::policy);
    } else if (in.accept("DRY_RUN")) {
      return new Command(DryRunView.LAYOUT, in.end(), DryRunView::show);
    }
    in.expect("EFFECTIVE_PROJECT_OPTIONS");
    return projectOptions(in.accept("FOR") ? in.value("a project's name") : null);
  }

  private Command projectOptions(@Nullable Value project) throws CommandException {
    return new Command(
        Views.OPTIONS,
        in.end(),
        run -> Views.options(run, project == null ? null : project.text(run)));
  }

  private Command alter() throws CommandException {
    if (in.accept("ORGANIZATION")) {
      return setOptions(null);
    } else if (in.accept("PROJECT")) {
      return setOptions(in.value("a project's name"));
    } else if (in.accept("RESERVATION")) {
      Value name = in.value("a reservation's name");
      in.accept("SET");
      Value target = option(TARGET);
      return reply(run -> Changes.alterReservation(run, name.text(run), target.numberOrNull(run)));
    }
    Value name = named("QUEUE");
    in.accept("SET");
    Value limit = option(MAX_CONCURRENT);
    return reply(run -> Changes.alterQueue(run, name.text(run), limit.numberOrNull(run)));
  }

  private Command createReservation(Value name, @Nullable Value target) throws CommandException {
    return reply(
        run ->
            Changes.createReservation(
                run, name.text(run), target == null ? null : target.numberOrNull(run)));
  }

  /** Of a project, or with none of the organization. */
  private Command setOptions(@Nullable Value project) throws CommandException {
    in.accept("SET");
    in.expect("OPTIONS");
    Map<String, Value> options = list(Arrays.stream(Option.values()).map(Option::sqlName).toList());
    return reply(
        run -> {
          List<Changes.Setting> settings = new ArrayList<>();
          for (Option option : Option.values()) {
            Value value = options.get(option.sqlName());
            if (value != null) {
              settings.add(new Changes.Setting(option, value.textOrNull(run)));
            }
          }
          return Changes.setOptions(run, project == null ? null : project.text(run), settings);
        });
  }

  private Value named(String kind) throws CommandException {
    in.expect(kind);
    return in.value("a " + kind.toLowerCase(Locale.ROOT) + "'s name");
  }

  private Value option(String only) throws CommandException {
    in.expect("OPTIONS");
    return list(List.of(only)).values().iterator().next();
  }

  private Map<String, Value> list(List<String> known) throws CommandException {
    Map<String, Value> options = new LinkedHashMap<>();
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
    return new Command(Changes.REPLY, in.end(), action);
  }
}
