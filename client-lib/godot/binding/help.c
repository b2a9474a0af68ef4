#include "binding/help.h"

static const char *escaped(const char *text) {
    return as_text(CALL(of_text(text), "xml_escape"));
}

/* Godot knows the types and signatures already, and takes only the descriptions from here. */
const char *help_page(const struct class *class) {
    const char *members = "", *methods = "", *signals = "";
    for (const struct property *each = class->properties; each && each->name; each++)
        if (class_has(class, each->only))
            members = formatted("%s<member name=\"%s\" type=\"\">%s</member>", members, each->name,
                                escaped(each->help));
    for (const struct method *each = class->methods; each->name; each++) {
        const char **list = each->run ? &methods : &signals, *tag = each->run ? "method" : "signal";
        *list = formatted("%s<%s name=\"%s\"><description>%s</description></%s>", *list, tag,
                          each->name, escaped(each->help), tag);
    }
    return formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?><class name=\"%s\" inherits=\"%s\">"
                     "<brief_description>%s</brief_description><description>%s</description>"
                     "<methods>%s</methods><members>%s</members><signals>%s</signals></class>",
                     class->name, class->parent, escaped(class->brief), escaped(class->help),
                     methods, members, signals);
}
