import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactElement, ReactNode } from "react";
import { THEME_COOKIE, themeOf } from "./_ui/theme";
import { TooltipProvider } from "./_ui/tooltip";

export const metadata: Metadata = {
  title: { default: "Runglass", template: "%s · Runglass" },
  icons: { icon: "/icon.svg" },
  robots: { index: false, follow: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactElement> {
  // A cookie, so that the first paint has the right theme with no inline script.
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <TooltipProvider>{children}</TooltipProvider>
      </body>
    </html>
  );
}
